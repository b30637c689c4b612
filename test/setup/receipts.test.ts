// The receipts and backups of version 0.1.0, which held whole files.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { applyChange, uninstallChange } from "../../src/setup/changes.ts";
import { planInstall, planUninstall } from "../../src/setup/plan.ts";
import { convertOldReceipts, forgetReceiptsOf, originalOf } from "../../src/setup/receipts.ts";
import { writePrivate } from "../../src/system/files.ts";
import { tempFolder } from "../support/beckon.ts";
import { filesWithKey, KEY } from "./keys.ts";
import { setupOf, TARGET } from "./support.ts";

const SETTINGS = Buffer.from(`{ "env": {"API_KEY": "${KEY}"},\r\n"hooks": {"Stop": [ ]} }`);
const digest = (content) => new Bun.CryptoHasher("sha256").update(content).digest("hex");

let home = "";
beforeEach(() => {
  home = tempFolder();
  vi.stubEnv("BECKON_HOME", home);
});
afterEach(() => vi.unstubAllEnvs());

function storeAsBefore(file, original, written) {
  const folder = join(home, "backups", digest(file).slice(0, 12));
  const receipt = { file, created: [], written: digest(written), original: original.toBase64() };
  writePrivate(join(folder, "receipt.json"), JSON.stringify(receipt));
  writePrivate(join(folder, `before-install-${basename(file)}`), original);
  writePrivate(join(folder, `before-uninstall-${basename(file)}`), written);
}

it.each([
  ["claude", SETTINGS],
  ["amp", Buffer.from(`// The user's own file, by chance: ${KEY}`)],
])("loses its copies of keys, and still undoes the edit of %s", (agent, original) => {
  const setup = setupOf(agent);
  const folder = tempFolder();
  const file = join(folder, setup.hooks.file);
  const written = planInstall(setup, original, TARGET);
  writePrivate(file, written);
  storeAsBefore(file, original, written);
  expect(filesWithKey(home)).not.toEqual([]);
  convertOldReceipts();
  convertOldReceipts();
  expect(filesWithKey(home)).toEqual([]);
  applyChange(uninstallChange(setup, folder));
  expect(fs.readFileSync(file)).toEqual(original);
});

it("is converted for a host that is out of reach, and goes with that host", () => {
  const claude = setupOf("claude");
  const written = planInstall(claude, SETTINGS, TARGET);
  const stripped = planUninstall(claude, written, "linux");
  const files = ["box:/home/dev/settings.json", "box2:/home/dev/settings.json"];
  const restored = () => files.map((file) => originalOf(file, written, stripped));
  for (const file of files) storeAsBefore(file, SETTINGS, written);
  expect(stripped).not.toEqual(SETTINGS);
  expect(restored()).toEqual([SETTINGS, SETTINGS]);
  convertOldReceipts();
  expect([filesWithKey(home), restored()]).toEqual([[], [SETTINGS, SETTINGS]]);
  forgetReceiptsOf("box");
  expect(restored()).toEqual([stripped, SETTINGS]);
});
