// A real Beckon in a real desktop, both of which end with the test.
import { expect, onTestFinished } from "vitest";
import { Beckon, eventually } from "./beckon.ts";
import { startDesktop } from "./desktop.ts";
import { iconOnPanel, readMenu } from "./desktop-eyes.ts";

/** Beckon is not started yet. `command` is as for `Beckon`. */
export async function beckonOnDesktop(settings = {}, { panel = true, command = undefined } = {}) {
  const desktop = await startDesktop({ panel });
  onTestFinished(desktop.stop);
  const beckon = new Beckon(desktop.env, command).configure({ presence: false, ...settings });
  return {
    desktop,
    beckon,
    async report(name, state, more = {}) {
      expect(
        (await beckon.post("/hooks/custom", { session: name, name, state, ...more })).status,
      ).toBe(204);
    },
    seeIcon: (name) =>
      eventually(async () => expect(await iconOnPanel(desktop)).toBe(name), 40_000),
    seeInMenu: (text) =>
      eventually(async () =>
        expect((await readMenu(desktop)).map((item) => item.label).join("\n")).toContain(text),
      ),
  };
}
