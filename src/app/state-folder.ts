import * as fs from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { type Endpoint, endpointText } from "../http/endpoint.ts";
import type { Paths } from "../platform/paths.ts";
import { hookPath, writeHook } from "../setup/hook-script.ts";
import { messageOf } from "../system/errors.ts";
import { readText, writePrivate } from "../system/files.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";

/** Keeps the files by which hooks and commands find the watcher. The caller holds the lock. */
export class StateFolder {
  private readonly lock: bigint | undefined;
  private isHookCurrent = false;
  private fault: string | null = null;

  constructor(
    private readonly paths: Paths,
    private readonly server: Omit<Endpoint, "pid">,
    private readonly log: Log,
  ) {
    this.lock = this.lockFile();
  }

  /** False once the folder has been deleted. Another Beckon may have made a new one since. */
  get isOurs(): boolean {
    return this.lockFile() === this.lock;
  }

  /** Writes what is missing or out of date. What fails is left for the next call. */
  restore(): void {
    const faults = [() => this.restoreHook(), () => this.advertise(process.pid)].flatMap(faultOf);
    const [fault = null] = faults;
    if (fault && !this.fault) this.log(`Cannot write in ${this.paths.home}: ${fault}`);
    this.fault = fault;
  }

  /** Says that the watcher has stopped. The file stays, since the token outlives restarts. */
  leave(): void {
    if (this.isOurs) faultOf(() => this.advertise(0));
  }

  health(): Health[] {
    if (!this.fault) return [];
    const detail = `cannot write in ${this.paths.home}: ${this.fault}`;
    return [{ part: "files", ok: false, detail, remedy: "Free some disk space." }];
  }

  private restoreHook(): void {
    if (this.isHookCurrent && fs.existsSync(hookPath(this.paths))) return;
    writeHook(this.paths);
    this.isHookCurrent = true;
  }

  private advertise(pid: number): void {
    const { url, token, socket, proofKey } = this.server;
    const path = this.paths.endpoint;
    // With the socket deleted, hooks have to use the port.
    const text = endpointText({
      url,
      token,
      pid,
      version,
      socket: socket && fs.existsSync(socket) ? socket : undefined,
      proofKey,
    });
    if (readText(path) === text) return;
    try {
      writePrivate(path, text);
    } catch (error) {
      if (!fs.existsSync(path)) throw error;
      // A full disk has no room for a new file, but the old one's block is there.
      fs.writeFileSync(path, text, { flag: "r+" });
      fs.truncateSync(path, Buffer.byteLength(text));
    }
  }

  /** The lock is held open, so no other file can get its number. */
  private lockFile(): bigint | undefined {
    const path = join(this.paths.home, "lock");
    return fs.statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
  }
}

function faultOf(write: () => void): string[] {
  try {
    write();
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}
