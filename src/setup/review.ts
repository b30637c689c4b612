// The conversation that `install`, `uninstall` and `remote` share: show, ask, do.
import type { AgentSetup } from "../agents/agent-setup.ts";
import { Failure } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { changeLines } from "./change-text.ts";
import { applyChange, type Change, causeOf, fileOf, isNeeded } from "./changes.ts";
import type { Extra } from "./extra.ts";
import { agrees, choose, type Item, isAtTerminal } from "./questions.ts";
import { convertOldReceipts } from "./receipts.ts";
import { isReadOnly, PartlyWritten } from "./settings-file.ts";
import { printable, say, sayDiffLine, shortPath } from "./terminal-text.ts";

/** Where the files are. */
export interface Machine {
  isReadOnly(file: string): boolean;
  apply(change: Change): unknown;
}

interface Step extends Item {
  run(): Promise<void>;
}

export class Review {
  /** What the user has to do after the changes that were made. */
  readonly toDo = new Set<string>();
  /** Whether the user cancelled, or asked for a dry run. */
  declined = false;
  private readonly steps: Step[] = [];
  private readonly required: (() => Promise<void>)[] = [];
  private readonly upToDate: Change[] = [];
  /** The parts in `doctor` that a step in `toDo` will put right. */
  private readonly pendingParts = new Set<string>();
  private failed = false;

  constructor(
    private readonly options: Readonly<Record<string, unknown>>,
    private readonly machine: Machine = { isReadOnly, apply: applyChange },
    private readonly title = "Change these files?",
  ) {}

  /** True when files were refused and none is left to work on. */
  get allRefused(): boolean {
    return this.failed && this.steps.length + this.upToDate.length === 0;
  }

  get isEmpty(): boolean {
    return this.steps.length + this.required.length === 0;
  }

  get exitCode(): number {
    return this.failed ? 1 : 0;
  }

  /** Whether more questions may follow the checklist. */
  get isInteractive(): boolean {
    return isAtTerminal() && !this.options.yes && !this.options["dry-run"];
  }

  /** Plans one profile's change. A file that is refused holds up no other. */
  add(setup: AgentSetup, folder: string, plan: () => Change): void {
    const file = fileOf(setup, folder);
    try {
      const change = plan();
      if (!isNeeded(change)) {
        if (change.kind === "install") say(`${setup.label}: ${this.spelt(file)} is up to date.`);
        this.upToDate.push(change);
      } else if (this.machine.isReadOnly(change.file)) {
        this.show(change);
        const remedy = "Make the change that is shown by hand, then run this again.";
        throw new Failure("it is read-only", remedy);
      } else {
        this.steps.push({
          label: setup.label,
          place: file,
          warning: warningOf(change),
          show: () => this.show(change),
          run: () => this.apply(change),
        });
      }
    } catch (error) {
      this.refuse(setup, file, error);
    }
  }

  /** Adds something other than an agent's file, which the user may untick. */
  offer(kind: Change["kind"], extra: Extra): void {
    const { label, place } = extra;
    const [verb, done] = kind === "install" ? ["write", "wrote"] : ["remove", "removed"];
    this.steps.push({
      label,
      place,
      show: () => say(`${label}: ${verb} ${place}`),
      run: async () => {
        try {
          const toDo = await (kind === "install" ? extra.install() : extra.remove());
          say(`${label}: ${done} ${this.spelt(place)}`);
          if (!toDo) return;
          this.toDo.add(toDo);
          for (const part of extra.serves ?? []) this.pendingParts.add(part);
        } catch (error) {
          this.fail(`${label}: ${causeOf(error)}`, error);
        }
      },
    });
  }

  /** Adds what the running watcher finds wrong, unless its remedy is already on the list. */
  addFaults(health: readonly Health[]): void {
    for (const { part, ok, detail, remedy = "" } of health) {
      const isListed = remedy !== "" && [...this.toDo].some((step) => step.includes(remedy));
      if (ok || isListed || this.pendingParts.has(part)) continue;
      this.toDo.add(`Fix the ${part} (${detail}). ${remedy}`.trim());
    }
  }

  /** Adds a step that cannot be unticked. */
  also(description: string, step: () => Promise<void>): void {
    say(description);
    this.required.push(step);
  }

  /** Asks, then runs `first` and all that was agreed to. False without a change or consent. */
  async carryOut(first: () => void | Promise<void> = () => {}): Promise<boolean> {
    if (this.allRefused) return false;
    const chosen = await this.ask();
    if (!chosen) {
      this.declined = true;
      say("Nothing was changed.");
      return false;
    }
    await first();
    convertOldReceipts();
    for (const change of this.upToDate) await this.machine.apply(change);
    for (const step of chosen) await step.run();
    for (const step of this.required) await step();
    return chosen.length + this.required.length > 0;
  }

  /** The steps that the user agrees to, or null for a no. */
  private async ask(): Promise<Step[] | null> {
    const isDryRun = this.options["dry-run"];
    if (!isDryRun && (this.options.yes || this.isEmpty)) return this.steps;
    if (this.isInteractive && this.steps.length > 0) return choose(this.title, this.steps);
    for (const step of this.steps) step.show();
    return !isDryRun && agrees() ? this.steps : null;
  }

  private async apply(change: Change): Promise<void> {
    const { kind, setup, file, before, after } = change;
    try {
      await this.machine.apply(change);
      const verb = after ? (before ? "edited" : "created") : "removed";
      say(`${setup.label}: ${verb} ${this.spelt(file)}`);
      if (kind === "install" && setup.notes?.install) this.toDo.add(setup.notes.install);
    } catch (error) {
      this.refuse(setup, file, error);
    }
  }

  private show(change: Change): void {
    const { kind, setup, file, before, after } = change;
    say(`${setup.label}: ${after ? (before ? "edit" : "create") : "remove"} ${file}`);
    const toDo = kind === "install" ? setup.notes?.install : undefined;
    for (const note of [warningOf(change), toDo]) if (note) say(note);
    const isLongPlugin = setup.hooks?.shape === "plugin" && after && !this.options["dry-run"];
    if (isLongPlugin) say("It is Beckon's plugin; --dry-run prints its text.");
    else for (const line of changeLines(change)) sayDiffLine(line);
    say("");
  }

  /** A person reads a short path more easily, and a script needs the full one. */
  private spelt(path: string): string {
    return this.isInteractive ? shortPath(path) : path;
  }

  private refuse({ label }: AgentSetup, file: string, error: unknown): void {
    const outcome = error instanceof PartlyWritten ? "is damaged" : "was left as it is";
    this.fail(`${label}: ${file} ${outcome}: ${causeOf(error)}.`, error);
  }

  private fail(message: string, error: unknown): void {
    const remedy = error instanceof Failure ? error.remedy : undefined;
    const lines = [message, remedy ?? "Put that right, then run this again."];
    process.stderr.write(`${lines.map(printable).join("\n")}\n`);
    this.failed = true;
  }
}

function warningOf({ kind, setup }: Change): string | undefined {
  return kind === "install" ? setup.notes?.warning : setup.notes?.uninstall;
}
