import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { version } from "../../package.json";
import { execute } from "../setup/support.ts";
import { ENTRY, tempFolder } from "../support/beckon.ts";

const HOMEPAGE = "https://example.org/owner/beckon";
const TARGETS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "windows-x64.exe"];
const urlOf = (target) => `${HOMEPAGE}/releases/download/v${version}/beckon-${target}`;
const hashOf = (target) => Bun.CryptoHasher.hash("sha256", target, "hex");

it("gives Homebrew and Scoop each built file with its checksum, or nothing at all", async () => {
  const dist = tempFolder();
  const write = () =>
    execute([process.execPath, join(ENTRY, "../../scripts/manifests.ts"), dist, HOMEPAGE]);
  expect([(await write()).code, fs.readdirSync(dist)]).toEqual([1, []]);
  for (const target of TARGETS) fs.writeFileSync(join(dist, `beckon-${target}`), target);
  await write();
  const formula = fs.readFileSync(join(dist, "beckon.rb"), "utf8");
  const sources = [...formula.matchAll(/url "(.*)"\s+sha256 "(.*)"/g)].map(([, ...pair]) => pair);
  expect(sources).toEqual(TARGETS.slice(0, 4).map((target) => [urlOf(target), hashOf(target)]));
  expect(formula.match(/on_\w+/g).join(" ")).toBe(
    "on_macos on_arm on_intel on_linux on_arm on_intel",
  );
  expect(JSON.parse(fs.readFileSync(join(dist, "beckon.json"), "utf8"))).toMatchObject({
    version,
    bin: "beckon.exe",
    architecture: {
      "64bit": { url: `${urlOf(TARGETS[4])}#/beckon.exe`, hash: hashOf(TARGETS[4]) },
    },
  });
});
