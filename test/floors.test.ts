import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import { AGENTS } from "../src/agents/catalog.ts";

/** From the ground up, as in docs/architecture.md. */
const FLOORS = [
  ["sessions", "system"],
  ["watch", "store", "config", "stats", "platform", "gnome-shell", "vscode"],
  ["agents", "terminals", "tray", "notify"],
  ["engine", "board", "shortcut"],
  ["http"],
  ["setup"],
  ["remote"],
  ["app"],
  ["cli"],
  ["main.ts"],
];

const SOURCE = join(import.meta.dirname, "../src");
const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /\.[jt]s$/.test(file));
const folderOf = (file) => file.split("/")[0];
const floorOf = (file) => FLOORS.findIndex((folders) => folders.includes(folderOf(file)));
const textOf = (file) => readFileSync(join(SOURCE, file), "utf8");

/** The files under src/ that one imports: at once, later, or for their types. */
function importsOf(file) {
  return [...textOf(file).matchAll(/(?:from|import)\s*\(?\s*"(\.[^"]+)"/g)]
    .map(([, path]) => posix.join(posix.dirname(file), path))
    .filter((path) => !path.startsWith("../"));
}

it("gives every folder a floor", () => {
  expect(files.filter((file) => floorOf(file) < 0)).toEqual([]);
});

it("lets a folder import only from lower floors", () => {
  const upwards = files.flatMap((file) =>
    importsOf(file)
      .filter((other) => folderOf(other) !== folderOf(file) && floorOf(other) >= floorOf(file))
      .map((other) => `${file} imports ${other}`),
  );
  expect(upwards).toEqual([]);
});

/** Each import that leads back to a file on the way to it, as the whole circle. */
function circles() {
  const found = [];
  const done = new Set();
  const visit = (file, way) => {
    if (way.includes(file)) found.push([...way.slice(way.indexOf(file)), file].join(" > "));
    if (way.includes(file) || done.has(file)) return;
    for (const other of importsOf(file)) if (files.includes(other)) visit(other, [...way, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  return found;
}

it("lets no file import itself through others, types included", () => {
  expect(circles()).toEqual([]);
});

const VENDORS = [...AGENTS.map(({ name }) => name), "anthropic", "openai"];
/** "cursor" is also a plain word and an editor, so it counts only as the agent's name in quotes. */
const OTHER_VENDORS = VENDORS.filter((name) => name !== "cursor").join("|");
const namesVendor = (line) =>
  line.includes('"cursor"') || new RegExp(`(?<![a-z&])(${OTHER_VENDORS})(?![a-z])`, "i").test(line);

it("names no vendor outside agents/", () => {
  const mentions = files
    .filter((file) => folderOf(file) !== "agents")
    // Two editors have the names of their makers' agents.
    .filter((file) => file !== "vscode/editors.ts")
    .flatMap((file) =>
      textOf(file)
        .split("\n")
        .filter(namesVendor)
        .map((line) => `${file}: ${line.trim()}`),
    );
  expect(mentions).toEqual([]);
});
