import { EventEmitter } from "node:events";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { keepLastGood, lastGood } from "../config/last-good.ts";
import { type Loaded, loadConfig } from "../config/load.ts";
import { type Config, DEFAULT_CONFIG, type Switch } from "../config/schema.ts";
import type { Paths } from "../platform/paths.ts";
import { loginEnabled } from "../setup/login.ts";
import { anyHooksInstalled, profileFolders } from "../setup/profiles.ts";
import { setSwitch } from "../setup/switches.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import type { Files } from "../watch/files.ts";

/** An editor that saves has written the file again within this time. */
const SAVING_MS = 250;

/** What the user has set up, kept current: config.json, the agents' profiles and the login item. */
export class Settings extends EventEmitter<{ changed: [] }> {
  config: Config = DEFAULT_CONFIG;
  hooksInstalled = false;
  login = false;
  /** What is wrong with config.json. */
  mistake: string | undefined;
  private version: string | undefined;
  private readonly folders = new Map<string, string[]>();

  constructor(
    private readonly paths: Paths,
    private readonly log: Log,
  ) {
    super();
  }

  async start(files: Files): Promise<void> {
    await this.reload();
    this.hooksInstalled = anyHooksInstalled();
    for (const path of [this.paths.config, this.paths.profiles])
      files.watch(path, () => void this.reload());
  }

  profiles(agent: string): string[] {
    return this.folders.getOrInsertComputed(agent, () => profileFolders(agent));
  }

  get switches(): Record<Switch, boolean> {
    const { notifications, finishAlerts, badge, sound, speech } = this.config;
    return { notifications, finishAlerts, badge, sound, speech, login: this.login };
  }

  /** Reads what other programs may have changed with no sign in Beckon's own files. */
  async refreshInstallState(): Promise<void> {
    const { hooksInstalled, login } = this;
    this.hooksInstalled = anyHooksInstalled();
    this.login = await loginEnabled();
    if (hooksInstalled !== this.hooksInstalled || login !== this.login) this.emit("changed");
  }

  async turn(name: Switch, on: boolean): Promise<void> {
    await setSwitch(this.paths.config, name, on);
    await Promise.all([this.reload(), this.refreshInstallState()]);
  }

  /** Changes config.json, and applies it without waiting for the file's event. */
  async edit(change: (path: string) => Promise<void>): Promise<void> {
    await change(this.paths.config);
    await this.reload();
  }

  health(): Health {
    const { config } = this.paths;
    if (!existsSync(config)) {
      const detail = "the defaults; `beckon config` makes a file for others";
      return { part: "settings", ok: true, unproven: true, detail };
    }
    if (!this.mistake) return { part: "settings", ok: true, detail: config };
    return {
      part: "settings",
      ok: false,
      detail: this.mistake,
      remedy: "Fix the file. The last good settings stay until then.",
    };
  }

  private async reload(): Promise<void> {
    const version = [this.paths.config, this.paths.profiles].map(versionOf).join();
    if (version === this.version) return;
    const first = this.version === undefined;
    this.version = version;
    this.folders.clear();
    let loaded = await loadConfig(this.paths.config);
    // While an editor saves, the file is empty or missing, which would read as the defaults.
    const hasEmptied = this.config !== DEFAULT_CONFIG && Object.keys(loaded.written).length === 0;
    if (hasEmptied) {
      await Bun.sleep(SAVING_MS);
      loaded = await loadConfig(this.paths.config);
    }
    if (version !== this.version) return;
    this.apply(loaded, first);
    if (first) return;
    this.emit("changed");
    await this.refreshInstallState();
  }

  private apply({ config, mistake, written }: Loaded, isStart: boolean): void {
    const copy = join(this.paths.home, "last-good-config.json");
    this.mistake = mistake;
    this.config = config ?? (isStart ? lastGood(copy, written) : this.config);
    try {
      if (config) keepLastGood(copy, written);
      else this.log(`${mistake}. The last good settings stay.`);
    } catch (error) {
      this.log(`Cannot write ${copy}: ${messageOf(error)}`);
    }
  }
}

function versionOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return `${stats?.mtimeMs} ${stats?.size}`;
  } catch {
    return "";
  }
}
