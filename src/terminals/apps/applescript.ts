import { run } from "../../system/run.ts";
import type { Tab, Terminal } from "../layers.ts";
import { only, output } from "../programs.ts";

export interface Scripts {
  bundle: string;
  /** Calls `my row(key, spot, focused, title)` for each pane, where `spot` is its device, or failing that its folder. */
  list: string;
  /** Brings the pane whose key is in `wanted` to the front of the application, then does `return true`. */
  select: string;
}

// Inside a terminal's `tell`, "tab" means its tabs, so fields and rows end in control characters given by number.
const ROW = `property found : ""
on row(a, b, c, d)
  set found to found & a & (character id 31) & b & (character id 31) & c & (character id 31) & d & (character id 30)
end row`;

/** A terminal that macOS can script. The scripts are fixed, and what varies reaches them only as an argument. */
export function scripted(
  name: string,
  { bundle, list, select }: Scripts,
): Pick<Terminal, "name" | "find" | "remedy"> {
  // Telling an application that is not running would start it.
  const tell = (body: string) =>
    `if application id "${bundle}" is running then\ntell application id "${bundle}"\n${body}\nend tell\nend if`;
  return {
    name,
    remedy: `Let Beckon control ${name} in System Settings, under Privacy & Security, Automation.`,
    async find(seat, survey): Promise<Tab | null> {
      if (process.platform !== "darwin") return null;
      const listed = await survey.once(bundle, () =>
        output(["osascript", "-e", `${ROW}\non run\n${tell(list)}\nreturn found\nend run`]),
      );
      const rows = listed.split("\x1e").map((row) => row.split("\x1f"));
      const [key, , focused, title = null] =
        only(rows.filter((row) => row[1] === seat.tty || row[1] === seat.cwd)) ?? [];
      if (!key) return null;
      const script = `on run argv\nset wanted to item 1 of argv\n${tell(select)}\nreturn false\nend run`;
      return {
        title,
        focused: focused === "true",
        select: async () =>
          (await run(["osascript", "-e", script, "--", key])).stdout.trim() === "true",
      };
    },
  };
}
