// The conversation that `install` and `uninstall` share: show, ask, do.
import { structuredPatch } from "diff";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { decodeText } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import { applyChange, type Change, causeOf, fileOf, isNeeded } from "./changes.ts";
import { isReadOnly } from "./settings-file.ts";

/** Where the files are. */
export interface Machine {
  isReadOnly(file: string): boolean;
  /** Makes the change, and returns where the old file was copied to. */
  apply(change: Change): string | null | Promise<string | null>;
}

export class Review {
  private readonly changes: Change[] = [];
  private readonly extras: (() => Promise<void>)[] = [];
  private failed = false;

  constructor(
    private readonly options: Readonly<Record<string, unknown>>,
    private readonly machine: Machine = { isReadOnly, apply: applyChange },
  ) {}

  /** True when files were refused and none is left to work on. */
  get allRefused(): boolean {
    return this.failed && this.changes.length === 0;
  }

  get edits(): number {
    return this.changes.filter(isNeeded).length;
  }

  /** Plans one profile's change and shows it. A file that is refused holds up no other. */
  add(setup: AgentSetup, folder: string, plan: () => Change): void {
    const file = fileOf(setup, folder);
    try {
      const change = plan();
      if (isNeeded(change)) this.show(change);
      else if (change.kind === "install") say(`${setup.label}: ${file} is up to date.`);
      if (isNeeded(change) && this.machine.isReadOnly(file))
        throw new Failure(
          "it is read-only",
          "Make the change that is shown by hand, then run this again.",
        );
      this.changes.push(change);
    } catch (error) {
      this.refuse(setup, file, error);
    }
  }

  also(description: string, step: () => Promise<void>): void {
    say(description);
    this.extras.push(step);
  }

  /** Asks, then runs `first` and all that was shown. False without a change or consent. */
  async carryOut(first: () => void | Promise<void> = () => {}): Promise<boolean> {
    if (this.allRefused) return false;
    const pending = this.edits + this.extras.length > 0;
    if (this.options["dry-run"] || (pending && !this.options.yes && !(await agrees()))) {
      say("Nothing was changed.");
      return false;
    }
    await first();
    for (const change of this.changes) {
      try {
        const backup = await this.machine.apply(change);
        if (isNeeded(change))
          say(
            `${change.after ? "Wrote" : "Removed"} ${change.file}${backup ? ` (backup: ${backup})` : ""}`,
          );
      } catch (error) {
        this.refuse(change.setup, change.file, error);
      }
    }
    for (const step of this.extras) await step();
    return pending;
  }

  get exitCode(): number {
    return this.failed ? 1 : 0;
  }

  private show({ kind, setup, file, before, after }: Change): void {
    say(`${setup.label}: ${after ? (before ? "edit" : "create") : "remove"} ${file}`);
    const note = setup.notes?.[kind];
    if (note) say(note);
    if (setup.hooks?.shape === "plugin" && !this.options["dry-run"]) {
      if (after) say("It is Beckon's plugin; --dry-run prints its text.");
    } else if (after) for (const line of diffLines(before, after)) console.log(coloured(line));
    say("");
  }

  private refuse({ label }: AgentSetup, file: string, error: unknown): void {
    const remedy =
      (error instanceof Failure && error.remedy) || "Put that right, then run this again.";
    process.stderr.write(
      `${printable(`${label}: ${file} was left as it is: ${causeOf(error)}.`)}\n${remedy}\n`,
    );
    this.failed = true;
  }
}

export function say(text: string): void {
  console.log(printable(text));
}

function diffLines(before: Buffer | null, after: Buffer): string[] {
  const [old, next] = [before ? decodeText(before) : "", decodeText(after)];
  const { hunks } = structuredPatch(
    "",
    "",
    old.replaceAll("\r\n", "\n"),
    next.replaceAll("\r\n", "\n"),
    "",
    "",
    { context: 1 },
  );
  return hunks.flatMap(({ newStart, lines }) => [
    `@@ line ${newStart}`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

function coloured(line: string): string {
  const colour =
    Bun.enableANSIColors && process.stdout.isTTY
      ? { "+": 32, "-": 31, "@": 2 }[line.charAt(0)]
      : undefined;
  return colour ? `\x1b[${colour}m${printable(line)}\x1b[0m` : printable(line);
}

/** Paths and lines of settings are not Beckon's own text, and must not drive the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, "\ufffd");
}

async function agrees(): Promise<boolean> {
  const answer = prompt("Go ahead? [y/N]");
  if (answer === null && !process.stdin.isTTY)
    throw new Failure("Nothing was changed: there is nobody to ask.", "Add --yes to go ahead.");
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}
