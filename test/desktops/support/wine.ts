// Runs Windows programs on the runner's Wine desktop. The tests themselves run on Linux.
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { withoutWineNoise } from "../../support/systems.ts";
import { run, soon } from "./screen.ts";

const PROJECT = resolve(import.meta.dirname, "../../..");
const COPIED = /^(bin|docs|icons|scripts|src|test|README\.md|[^.].*\.(json|toml|ts))$/;

export const HOME = `C:\\users\\${process.env.USER}`;
export const STATE = `${HOME}\\AppData\\Local\\Beckon`;

/** Where a path of drive C: is on Linux. */
export const onLinux = (path) =>
  join(process.env.WINEPREFIX, "drive_c", path.slice(3).replaceAll("\\", "/"));

export const read = (path) => fs.readFileSync(onLinux(path), "utf8");

export function write(path, text) {
  fs.mkdirSync(join(onLinux(path), ".."), { recursive: true });
  fs.writeFileSync(onLinux(path), text);
}

/** Puts the project in a folder, with the dependencies that Windows gets. */
export async function copyProject(folder) {
  const modules = onLinux(`${folder}\\node_modules`);
  fs.mkdirSync(modules, { recursive: true });
  for (const name of fs.readdirSync(PROJECT).filter((each) => COPIED.test(each)))
    fs.cpSync(join(PROJECT, name), join(onLinux(folder), name), { recursive: true });
  if (fs.readdirSync(modules).length === 0)
    await run("mount", "--bind", `${process.env.WINDOWS_PROGRAMS}/packages/node_modules`, modules);
}

/** Runs a program to its end. Under Wine, Node and Bun cannot use Linux's pipes and sockets. */
export async function wine(command, { cwd = HOME, env = {} } = {}) {
  const log = join(process.env.DESKTOP_DIR, `${crypto.randomUUID()}.txt`);
  const child = Bun.spawn(["bash", "-c", 'wine "$@" </dev/null >"$0" 2>&1', log, ...command], {
    cwd: onLinux(cwd),
    env: { ...process.env, NO_COLOR: "1", ...env },
  });
  const code = await child.exited;
  const output = withoutWineNoise(fs.readFileSync(log, "utf8").replaceAll("\r", ""));
  return { code, output };
}

export async function succeed(command, options) {
  const { code, output } = await wine(command, options);
  expect(code, `${command.join(" ")}\n${output}`).toBe(0);
  return output;
}

export const endpoint = () => JSON.parse(read(`${STATE}\\endpoint.json`));

/** Asks the watcher, with POST if there is a body. */
export async function ask(path, body) {
  const { url, token } = endpoint();
  const response = await fetch(url + path, {
    headers: { authorization: `Bearer ${token}` },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  expect(response.ok, path).toBe(true);
  return response.json().catch(() => null);
}

export const rows = async () => (await ask("/v1/sessions")).sessions;
export const seeWatcher = () => soon(rows);
