import { parseJson } from "../../system/encoding.ts";
import type { Desktop, Window } from "../layers.ts";
import { output, records, text } from "../programs.ts";

export const sway: Desktop = {
  name: "sway",
  detect: (env) => Boolean(env.SWAYSOCK),
  windows: async () =>
    records([parseJson(await output(["swaymsg", "-r", "-t", "get_tree"]))]).flatMap(windowsIn),
  raise: ({ id }) => output(["swaymsg", `[con_id=${Number(id)}] focus`]),
};

function windowsIn(node: Record<string, unknown>): Window[] {
  const { id, pid, name, focused, app_id } = node;
  if (typeof pid === "number")
    return [{ id: text(id), pid, title: text(name), front: focused === true, app: text(app_id) }];
  return [...records(node.nodes), ...records(node.floating_nodes)].flatMap(windowsIn);
}
