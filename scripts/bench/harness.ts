import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Endpoint, readEndpoint } from "../../src/http/endpoint.ts";
import type { Snapshot } from "../../src/sessions/session.ts";
import { selfCommand } from "../../src/system/self.ts";
import { until } from "../../test/support/desktop.ts";

export interface Figure {
  name: string;
  unit: string;
  value: number;
  baseline?: number;
  /** Bounds on the ratio, or on `value - baseline` with `plus`, or on the value where there is no baseline. */
  most?: number;
  least?: number;
  plus?: boolean;
}

const children = new Set<Bun.Subprocess>();
const folders: string[] = [];

/** Ends what a measurement has started, and removes its homes. */
export async function cleanUp(): Promise<void> {
  for (const child of children) child.kill("SIGKILL");
  await Promise.all([...children].map(({ exited }) => exited));
  children.clear();
  for (const folder of folders.splice(0)) fs.rmSync(folder, { recursive: true, force: true });
}

/** A throwaway home, and the Beckon in it. */
export class Home {
  readonly path = fs.mkdtempSync(join(tmpdir(), "beckon-bench-"));
  readonly env: Record<string, string>;
  pid = 0;
  endpoint: Endpoint = { url: "", token: "", pid: 0 };

  constructor(env: Record<string, string> = {}) {
    folders.push(this.path);
    const own = {
      HOME: this.path,
      BECKON_HOME: join(this.path, ".beckon"),
      BECKON_PROCESS_ROOT: `${process.pid}`,
    };
    this.env = { PATH: process.env.PATH ?? "", LANG: "C.UTF-8", ...own, ...env };
  }

  write(name: string, content: string | object): string {
    const path = join(this.path, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    return path;
  }

  spawn(command: string[]): Bun.Subprocess<"pipe", "pipe", "ignore"> {
    const child = Bun.spawn(command, {
      env: this.env,
      cwd: this.path,
      stdin: "pipe",
      stdout: "pipe",
      stderr: "ignore",
    });
    children.add(child);
    return child;
  }

  /** Runs a command to its end, and returns the milliseconds that it took. */
  time(command: string[], input = ""): number {
    const began = performance.now();
    Bun.spawnSync(command, {
      env: this.env,
      cwd: this.path,
      stdin: Buffer.from(input),
      stdout: "ignore",
      stderr: "ignore",
    });
    return performance.now() - began;
  }

  async start(...flags: string[]): Promise<this> {
    const child = this.spawn([...selfCommand(), "start", ...flags]);
    this.pid = child.pid;
    await child.stdout.getReader().read();
    this.endpoint = (await readEndpoint(join(this.path, ".beckon/endpoint.json"))) ?? this.endpoint;
    return this;
  }

  async stop(): Promise<void> {
    process.kill(this.pid);
    await until(() => !fs.existsSync(`/proc/${this.pid}`), "Beckon's end");
  }

  request(path: string, body?: object): Promise<Response> {
    const { url, token } = this.endpoint;
    const headers = { authorization: `Bearer ${token}` };
    return fetch(url + path, {
      method: body ? "POST" : "GET",
      body: body ? JSON.stringify(body) : null,
      headers,
      proxy: false,
    });
  }

  async snapshot(): Promise<Snapshot> {
    return (await (await this.request("/v1/sessions")).json()) as Snapshot;
  }

  /** Starts a server script that prints its port. */
  async serve(script: string): Promise<{ pid: number; port: number }> {
    const child = this.spawn([process.execPath, join(import.meta.dirname, script)]);
    const { value } = await child.stdout.getReader().read();
    return { pid: child.pid, port: Number(new TextDecoder().decode(value)) };
  }
}

export function memoryMb(pid: number, field = "VmRSS"): number {
  return (
    Number(
      new RegExp(`${field}:\\s+(\\d+)`).exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1],
    ) / 1024
  );
}

/** The time on a core of all its threads, and of the programs that it has run. */
export function cpuMs(pid: number): number {
  const onCore = (thread: string): number =>
    Number(fs.readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8").split(" ")[0]) / 1e6;
  const [user, system, childUser = 0, childSystem = 0] = (
    fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1] ?? ""
  )
    .split(" ")
    .slice(11, 15)
    .map((ticks) => Number(ticks) * 10);
  const living = fs
    .readdirSync(`/proc/${pid}/task`)
    .reduce((sum, thread) => sum + onCore(thread), 0);
  // The finer figure leaves out threads that have ended.
  return Math.max(living, (user ?? 0) + (system ?? 0)) + childUser + childSystem;
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

/** The medians of two measurements that take turns, so that a busy moment hits both. */
export async function sideBySide(
  runs: number,
  value: () => number | Promise<number>,
  baseline: () => number | Promise<number>,
): Promise<Pick<Figure, "value" | "baseline">> {
  const [values, baselines]: [number[], number[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    values.push(await value());
    baselines.push(await baseline());
  }
  return { value: quantile(values, 0.5), baseline: quantile(baselines, 0.5) };
}
