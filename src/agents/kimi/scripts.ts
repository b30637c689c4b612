import type { AdapterContext } from "../agent.ts";
import type { ExtraSource } from "../define-agent.ts";
import type { KimiState } from "./transcript.ts";

/** Kimi hides its arguments. At its first prompt, only the terminal's mode tells `kimi -p`. */
export function scripts(context: AdapterContext): ExtraSource<KimiState> {
  const examined = new WeakSet<object>();
  return {
    afterFacts({ followed, event, stamp }, { host, process }) {
      if (event !== "UserPromptSubmit" || host !== null || !process || examined.has(followed))
        return;
      examined.add(followed);
      const examine = async (): Promise<void> => {
        const headless = await context.isInLineMode(process);
        if (headless) followed.emit(stamp, [{ kind: "placed", surroundings: { headless } }]);
      };
      context.inBackground(examine());
    },
  };
}
