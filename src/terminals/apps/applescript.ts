import { platform } from "../../platform/current.ts";
import type { Tab, Terminal } from "../layers.ts";
import { only } from "../programs.ts";
import { askToAutomate, automate, mayAutomate } from "./automation.ts";

export interface Scripts {
  bundle: string;
  /**
   * Calls `my row(key, device or else folder, focused, title)` for each pane. There may be no front
   * window, as when all are in the Dock.
   */
  list: string;
  /**
   * Brings the pane whose key is in `wanted` to the front, then does `return true`.
   * A window is addressed by its id, since its position changes as it comes forward.
   */
  select: string;
}

// Inside a terminal's `tell`, "tab" means its tabs, so control characters are given by number.
const ROW = `property found : ""
on row(a, b, c, d)
  set gap to character id 31
  set found to found & a & gap & b & gap & c & gap & d & (character id 30)
end row`;

/** A terminal that macOS can script. What varies reaches the scripts only as an argument. */
export function scripted(
  name: string,
  { bundle, list, select }: Scripts,
): Pick<Terminal, "name" | "askPermission" | "find" | "remedy"> {
  // Telling an application that is not running would start it.
  const application = `application id "${bundle}"`;
  const tell = (body: string) =>
    `if ${application} is running then\ntell ${application}\n${body}\nend tell\nend if`;
  const listScript = `${ROW}\non run\n${tell(list)}\nreturn found\nend run`;
  const selectScript = `on run argv
set wanted to item 1 of argv
${tell(select)}
return false
end run`;
  return {
    name,
    remedy: `Let Beckon control ${name} in System Settings, under Privacy & Security, Automation.`,
    async askPermission() {
      if (platform.name === "macos") await askToAutomate(bundle);
    },
    async find({ tty, cwd }, probe): Promise<Tab | null> {
      if (platform.name !== "macos" || !mayAutomate(bundle)) return null;
      const listed = await probe.once(bundle, () => automate(bundle, listScript));
      const rows = listed.split("\x1e").map((row) => row.split("\x1f"));
      const [key, , focused, title = null] =
        only(rows.filter(([, spot]) => spot === tty || spot === cwd)) ?? [];
      if (!key) return null;
      return {
        title,
        focused: focused === "true",
        select: async () => (await automate(bundle, selectScript, key)).trim() === "true",
      };
    },
  };
}
