// What only a Mac can show. The GitHub workflow runs this; elsewhere it is skipped.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { plistLines } from "../../../src/platform/macos/plist.ts";
import { appPath, jobLines, makeApp } from "../../../src/setup/platforms/macos-app.ts";
import { startAppKit } from "../../../src/tray/appkit/backend.ts";
import { faceOf } from "../../../src/tray/face.ts";
import { menuOf } from "../../../src/tray/menu.ts";
import { tempFolder } from "../../support/beckon.ts";
import { aView, many } from "../../tray/view.ts";

// Vite would turn the picture's path into an address.
vi.mock("../../../icons/beckon.png", () => ({
  default: `${import.meta.dirname}/../../../icons/beckon.png`,
}));

describe.runIf(process.platform === "darwin")("on a Mac", () => {
  it("the menu-bar process passes its check of AppKit, and outlives large changes", async () => {
    const onStatus = vi.fn();
    const first = { face: faceOf(aView()), menu: menuOf(aView(), 0) };
    const tray = startAppKit({ home: tempFolder(), ...first, onCommand() {}, onStatus });
    onTestFinished(tray.stop);
    await vi.waitFor(() => expect(onStatus).toHaveBeenCalled(), 30_000);
    for (const sessions of [many(80), many(80).reverse(), []]) {
      tray.setFace(faceOf(aView(sessions)));
      tray.setMenu(menuOf(aView(sessions), 0));
      await Bun.sleep(1000);
    }
    expect(onStatus.mock.calls).toEqual([[expect.objectContaining({ ok: true })]]);
  });

  it("Beckon.app is signed ad hoc under its id, without the hardened runtime", async () => {
    const launcher = join(tempFolder(), "beckon-launcher");
    expect(await makeApp(launcher)).toBeUndefined();
    const { stderr } = spawnSync("codesign", ["-dv", appPath(launcher)], { encoding: "utf8" });
    expect(stderr).toMatch(/^Identifier=beckon-tray$/m);
    expect(stderr).toMatch(/^Signature=adhoc$/m);
    expect(stderr).not.toMatch(/flags=.*runtime/);
  });

  it("plutil reads our property lists", () => {
    const read = (lines) =>
      JSON.parse(
        execFileSync("plutil", ["-convert", "json", "-o", "-", "-"], { input: lines.join("\n") }),
      );
    const entries = { Text: `<a> & "b" 'é'`, List: ["x"], Inner: { Off: false } };
    expect(read(plistLines(entries))).toEqual(entries);
    expect(read(jobLines("/a/launcher")).KeepAlive).toEqual({ SuccessfulExit: false });
  });
});
