import type { Subprocess } from "bun";
import type { Row } from "../sessions/row.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";

/**
 * Keeps the machine from sleeping while one of its agents works. The program that holds it awake
 * ends when its input closes, which the system sees to however Beckon ends.
 */
export class KeepAwake {
  private holder: Subprocess<"pipe", "ignore", "ignore"> | null = null;
  private enabled = false;
  private wanted = false;
  private failure: string | null = null;

  constructor(private readonly command: string[]) {}

  show(rows: Iterable<Row>, enabled: boolean): void {
    // Not for a command that runs on beside a finish: a dev server would never let it sleep.
    const isWorking = [...rows].some(
      ({ host, shown: { state, finished } }) =>
        host === null && (state === "working" || (state === "background" && !finished)),
    );
    this.enabled = enabled;
    const wanted = enabled && isWorking;
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    if (wanted) this.hold();
    else this.release();
  }

  release(): void {
    void this.holder?.stdin.end();
    this.holder = null;
  }

  health(): Health[] {
    if (!this.enabled) return [];
    const part = "keep awake";
    if (this.failure) {
      const remedy = 'Allow it to run, or turn "keepAwake" off in config.json.';
      return [{ part, ok: false, detail: this.failure, remedy }];
    }
    return [{ part, ok: true, detail: this.holder ? "holding, as an agent works" : "on" }];
  }

  private hold(): void {
    const [program] = this.command;
    this.failure = null;
    try {
      this.holder = Bun.spawn(this.command, {
        stdio: ["pipe", "ignore", "ignore"],
        env: process.env,
        windowsHide: true,
        onExit: (holder, code) => {
          if (holder !== this.holder) return;
          this.holder = null;
          this.failure = `${program} ended by itself, with status ${code}`;
        },
      });
    } catch (error) {
      this.failure = `${program} cannot be started: ${messageOf(error)}`;
    }
  }
}
