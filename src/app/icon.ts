import { asWritten } from "../config/rules.ts";
import type { Config } from "../config/schema.ts";
import type { Snapshot } from "../sessions/session.ts";
import type { Health } from "../system/health.ts";
import { newQueue } from "../system/queue.ts";
import { unaskedTerminals } from "../terminals/apps/automation.ts";
import type { Tray, TrayOptions } from "../tray/tray.ts";
import type { Settings } from "./settings.ts";

/** The tray, on whichever back end the settings name now. */
export class Icon {
  private tray: Tray | undefined;
  private backend: Config["tray"] | undefined;
  private readonly queue = newQueue();

  constructor(
    private readonly settings: Settings,
    private readonly options: Omit<TrayOptions, "backend">,
  ) {}

  configure(): Promise<void> {
    return this.switchTo(this.settings.config.tray);
  }

  show(snapshot: Snapshot): void {
    const { config, switches, hooksInstalled, mistake } = this.settings;
    this.tray?.show({
      snapshot,
      switches,
      rules: config.rules.map(asWritten),
      hooksInstalled,
      // A menu has no room for the file's folder.
      mistake: mistake?.slice(mistake.indexOf("config.json")),
      unaskedTerminal: unaskedTerminals()[0],
      dockBadge: config.dockBadge,
      snoozeMs: config.snooze,
    });
  }

  health(): Health {
    return this.tray?.health() ?? { part: "tray", ok: true, unproven: true, detail: "starting" };
  }

  stop(): Promise<void> {
    return this.switchTo(undefined);
  }

  private switchTo(backend: Config["tray"] | undefined): Promise<void> {
    return this.queue(async () => {
      if (backend === this.backend) return;
      await this.tray?.stop();
      // The tray and its bus library are loaded only by a Beckon that shows an icon.
      this.tray =
        backend && (await import("../tray/tray.ts")).startTray({ ...this.options, backend });
      this.backend = backend;
    });
  }
}
