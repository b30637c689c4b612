import { createHmac } from "node:crypto";
import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { SETUPS } from "../../src/agents/catalog.ts";
import { beckonPaths } from "../../src/platform/paths.ts";
import { writeHook } from "../../src/setup/hook-script.ts";
import { PLATFORM_SETUPS } from "../../src/setup/platforms/current.ts";
import { Beckon, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { withoutWineNoise } from "../support/systems.ts";

export const TARGET = { hook: "/home/dev/.beckon/hook", platform: "linux", version: "2.1.358" };
export const WITH_COMMANDS = SETUPS.filter(({ hooks }) => hooks && hooks.shape !== "plugin");
export const setupOf = (name) => SETUPS.find(({ agent }) => agent === name);

/** For tests that use sh scripts or file modes, or whose login item would be the real registry's on Windows. */
export function describeOnPosix(programs, title, body) {
  return describeWith(programs, title, body);
}

/** A Beckon that finds no real agent. `programs` are stand-ins that print the given text. */
export function newcomer(programs = {}, env = {}) {
  const bin = tempFolder();
  for (const [name, text] of Object.entries(programs))
    fs.writeFileSync(join(bin, name), `#!/bin/sh\necho '${text}'\n`, { mode: 0o755 });
  return new Beckon({ PATH: [bin, "/usr/bin", "/bin"].join(delimiter), ...env });
}

/** Every file and folder of a home, but Beckon's own and Bun's cache. */
export function tree(home) {
  const names = fs
    .readdirSync(home, { recursive: true })
    .filter((name) => !/^(\.beckon|\.bun|\.cache|Library)\b/.test(name));
  const read = (path) => (fs.statSync(path).isFile() ? fs.readFileSync(path, "hex") : "folder");
  return Object.fromEntries(names.map((name) => [name, read(join(home, name))]));
}

/** The hook in a folder of its own, and a server that stands for the watcher. */
export function hookAndServer({ folder = "beckon", platform = "linux", unix } = {}) {
  const paths = beckonPaths({ BECKON_HOME: join(tempFolder(), folder) });
  writeHook(paths, PLATFORM_SETUPS[platform]);
  const { server, requests, state } = recordingServer(unix);
  const point = (endpoint) => fs.writeFileSync(paths.endpoint, `${JSON.stringify(endpoint)}\n`);
  const endpoint = {
    url: unix ? "http://localhost" : `http://127.0.0.1:${server.port}`,
    token: "made-up-token",
    pid: process.pid,
    proofKey: PROOF_KEY,
  };
  point(unix ? { ...endpoint, pid: 0, socket: unix } : endpoint);
  return { home: dirname(paths.endpoint), endpoint, point, server, requests, state };
}

export const PROOF_KEY = "made-up-key";

/** How a stand-in for the watcher answers a request for its proof. Undefined for other requests. */
export function proofFor({ url }) {
  const [, nonce] = new URL(url).pathname.split("/proof/");
  if (!nonce) return undefined;
  const proof = createHmac("sha256", PROOF_KEY).update(nonce).digest("hex");
  return new Response(null, { status: 204, headers: { "x-beckon-proof": proof } });
}

export function recordingServer(unix) {
  const requests = [];
  const state = { hung: false };
  const server = Bun.serve({
    ...(unix ? { unix } : { hostname: "127.0.0.1", port: 0 }),
    async fetch(request) {
      const { hung } = state;
      const proof = proofFor(request);
      if (proof) return hung ? new Promise(() => {}) : proof;
      const body = await request.text().catch(() => null);
      requests.push({
        method: request.method,
        path: new URL(request.url).pathname,
        headers: request.headers.toJSON(),
        body,
      });
      return hung ? new Promise(() => {}) : new Response(null, { status: 204 });
    },
  });
  onTestFinished(() => void server.stop(true));
  return { server, requests, state };
}

export async function execute(command, { input = "{}", env = {}, ...options } = {}) {
  const child = Bun.spawn(command, {
    stdin: Buffer.from(input),
    stdout: "pipe",
    stderr: "pipe",
    env: { ...process.env, ...env },
    ...options,
  });
  const [stdout, stderr, code] = await Promise.all([
    child.stdout.text(),
    child.stderr.text(),
    child.exited,
  ]);
  return { code, stdout, stderr: withoutWineNoise(stderr) };
}

export const SILENT = { code: 0, stdout: "", stderr: "" };
