import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { lastingPath } from "../../src/system/self.ts";
import { tempFolder } from "../support/beckon.ts";

it.each([
  ["Homebrew", "Cellar/beckon/0.2.0", "opt/beckon", "bin/beckon"],
  ["Scoop", "scoop/apps/beckon/0.2.0", "scoop/apps/beckon/current", "beckon.exe"],
])("names the program by %s's link, once that leads to it", (_, versioned, linked, file) => {
  const root = tempFolder();
  const [program, lasting] = [versioned, linked].map((folder) => join(root, folder, file));
  fs.mkdirSync(dirname(program), { recursive: true });
  fs.writeFileSync(program, "");
  expect(lastingPath(program)).toBe(program);
  fs.mkdirSync(dirname(join(root, linked)), { recursive: true });
  fs.symlinkSync(join(root, versioned), join(root, linked), "junction");
  expect(lastingPath(program)).toBe(lasting);
  expect(lastingPath(lasting)).toBe(lasting);
});
