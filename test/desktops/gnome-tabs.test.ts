// Windows and tabs that all have one title, on GNOME with the extension.
import { expect, it } from "vitest";
import { extensionRuns } from "../../src/gnome-shell/client.ts";
import { install, OTHER_PROGRAM, PTYXIS, tabBeside, WINDOW } from "./support/gnome.ts";
import { startScene } from "./support/scene.ts";
import { hand, run, soon } from "./support/screen.ts";

/** The runner keeps programs off AT-SPI, which a user's desktop does not. */
const ACCESSIBLE = ["env", "-u", "NO_AT_BRIDGE", "-u", "GTK_A11Y"];
const NAMES = ["orchard", "harbour", "meadow"];

it("has the extension after an install and a login", async () => {
  await install();
  await run("log-in");
  await soon(async () => expect(await extensionRuns()).toBe(true));
});

async function goesEverywhere({ beckon, open, report, seeKeyboardIn }) {
  await open("other", OTHER_PROGRAM);
  for (const name of NAMES) await report(name, "working");
  for (const name of ["orchard", "meadow", "harbour", "orchard"]) {
    expect(await beckon.run("focus", name), name).toMatchObject({ code: 0, stderr: "" });
    await seeKeyboardIn(name);
  }
  expect(await beckon.run("back")).toMatchObject({ code: 0 });
  await seeKeyboardIn("harbour");
}

async function countsAllBut(front, { beckon, report }) {
  for (const name of NAMES) await report(name, "asking");
  await soon(async () => {
    await hand("key", "comma");
    const counting = (await beckon.rows()).filter((row) => row.needsAttention);
    expect(counting.map(({ name }) => name).sort()).toEqual(
      NAMES.filter((name) => name !== front).sort(),
    );
  });
}

it.each([
  ["one title", "same"],
  ["no title", ""],
])("tells apart GNOME Terminal's windows and tabs of %s", async (_, title) => {
  const scene = await startScene({ presence: true });
  // The bus would start the server with the runner's variables.
  await run("dbus-update-activation-environment", "NO_AT_BRIDGE=0");
  await scene.open("orchard", WINDOW, title);
  await scene.open("harbour", tabBeside(scene.variablesOf("orchard")), title);
  await scene.open("meadow", WINDOW, title);
  await goesEverywhere(scene);
  await countsAllBut("harbour", scene);
});

it("selects Ptyxis's tabs, and knows which is looked at", async () => {
  const scene = await startScene({ presence: true });
  scene.launch(...ACCESSIBLE, "ptyxis", "--gapplication-service");
  await run("gdbus", "wait", "--session", "--timeout", "120", "org.gnome.Ptyxis");
  await scene.open("orchard", PTYXIS, "same");
  await scene.open("harbour", ["ptyxis", "--tab", "--"], "same");
  await scene.open("meadow", PTYXIS, "same");
  await goesEverywhere(scene);
  await countsAllBut("harbour", scene);
});
