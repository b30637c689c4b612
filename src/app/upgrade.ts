import * as fs from "node:fs";
import { join } from "node:path";
import type { Notice } from "../notify/notice.ts";
import type { Health } from "../system/health.ts";
import { programPath, selfCommand } from "../system/self.ts";

export const UPGRADE_PART = "version";
const REMEDY = "Run `beckon install`.";

/** Notices that the program on the disk is no longer the one that runs. */
export class Upgrade {
  private readonly files = programFiles();
  private readonly atStart = stampOf(this.files);
  private told = false;

  health(): Health[] {
    if (!this.hasHappened()) return [];
    const detail = "Beckon was upgraded or removed, and the old code still runs";
    return [{ part: UPGRADE_PART, ok: false, detail, remedy: REMEDY }];
  }

  /** A notice the first time that there is an upgrade to tell of, and otherwise null. */
  takeNotice(): Notice | null {
    if (this.told || !this.hasHappened()) return null;
    this.told = true;
    return { title: "Finish Beckon's upgrade", body: REMEDY, urgent: false };
  }

  hasHappened(): boolean {
    return stampOf(this.files) !== this.atStart;
  }
}

/** npm and git replace a file by a new one, which changes its folder, so the folders are enough. */
function programFiles(): string[] {
  const isSingleFile = selfCommand().length === 1;
  if (isSingleFile) return [programPath()];
  const source = join(import.meta.dirname, "..");
  const folders = fs
    .readdirSync(source, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ parentPath, name }) => join(parentPath, name));
  return [join(source, "../package.json"), source, ...folders];
}

function stampOf(files: readonly string[]): string {
  const stats = files.map((file) => fs.statSync(file, { throwIfNoEntry: false }));
  return stats.map((stat) => `${stat?.ino} ${stat?.mtimeMs}`).join();
}
