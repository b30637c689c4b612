import { agentNamed } from "../../agents/catalog.ts";
import type { ScreenPatterns } from "../../agents/screen-patterns.ts";
import { heardAt, type Row, shownOf, subjectOf } from "../../sessions/row.ts";
import type { Fact, Sighting, Source } from "../../sessions/signal.ts";
import { stackOf } from "../../system/errors.ts";
import type { Screen } from "../../terminals/pane-text.ts";
import type { Place } from "../../terminals/place.ts";
import { Pace } from "../../watch/pace.ts";
import type { AgentProcesses } from "../agent-processes.ts";
import type { EngineParts } from "../parts.ts";
import { placeOf } from "../place.ts";
import type { Runners } from "../runner.ts";
import { type Activity, activityOf } from "./activity.ts";
import { ProgramState } from "./program-state.ts";
import { type Question, questionAbout } from "./question.ts";
import { sightingOf } from "./sighting.ts";
import { factsOfTitle, TITLE_LAG_MS } from "./title.ts";

export interface ScreenSettings {
  readScreen: boolean;
  programs: readonly string[];
}

/** A turn whose requests are reported is read only after this long with no signal. */
const STALLED_MS = 4000;
const SHELLS = /^(bash|sh|zsh|powershell|pwsh|cmd)(\.exe)?$/i;
const LONGEST_WAIT_MS = { changing: 5000, unchanged: 15_000, unreadable: 60_000 };

/** What is kept about a row between readings. None of it is text. */
interface Watched {
  question: Question;
  pace: Pace;
  digest: number;
  /** A reading that has to be repeated at this time, with or without new output. */
  repeatAt: number | null;
  program: ProgramState | null;
}

interface Due {
  row: Row;
  place: Place;
  watched: Watched;
  activity: Activity;
}

/** Reads the panes of the rows that no other source explains, and drops their text at once. */
export class ScreenReader {
  private readonly watched = new WeakMap<Row, Watched>();
  private reading = false;
  /** What the first reading finds was so before Beckon started. Null after that reading. */
  private startedAt: number | null;

  constructor(
    private readonly parts: EngineParts,
    private readonly runners: Runners,
    private readonly settings: () => ScreenSettings,
  ) {
    this.startedAt = parts.world.now();
  }

  tick(): void {
    if (this.reading) return;
    const { world, roster } = this.parts;
    const due = [...roster.rows].flatMap((row) => this.dueFor(row) ?? []);
    const { startedAt } = this;
    this.startedAt = null;
    if (due.length === 0) return;
    this.reading = true;
    this.read(due, startedAt)
      .catch((error) => world.log(`Reading screens: ${stackOf(error)}`))
      .finally(() => {
        this.reading = false;
      });
  }

  private dueFor(row: Row): Due | undefined {
    const question = this.settings().readScreen ? questionAbout(row, patternsOf(row)) : null;
    const place = question && placeOf(row);
    if (!question || !place) return this.forget(row);
    const { world } = this.parts;
    const watched = this.watch(row, question);
    const isStalled = world.now() - heardAt(row) >= STALLED_MS;
    if (question === "stalled-turn" && !isStalled) return undefined;
    const activity = activityOf(world, place.tty);
    const now = world.now();
    if (watched.program && row.screen?.state !== "blocked")
      this.show(row, watched.program.next(row.screen ?? null, activity, now), now);
    if (question === "stalled-turn" && !activity.isStill && !row.screen) return undefined;
    const awaitsAnswer = question === "open-dialog" || question === "answer";
    const isDue =
      (watched.repeatAt !== null && now >= watched.repeatAt) ||
      watched.pace.isDue(now, activity.outputAt, awaitsAnswer && activity.mayBeTyping);
    return isDue ? { row, place, watched, activity } : undefined;
  }

  private watch(row: Row, question: Question): Watched {
    const before = this.watched.get(row);
    const isProgram =
      row.conversations.length === 0 &&
      this.settings().programs.includes(row.surroundings.alias ?? "");
    const program = isProgram ? (before?.program ?? new ProgramState()) : null;
    if (before?.question === question && before.program === program) return before;
    const watched = { question, pace: new Pace(), digest: 0, repeatAt: null, program };
    this.watched.set(row, watched);
    return watched;
  }

  private forget(row: Row): undefined {
    this.watched.delete(row);
    if (row.death) return;
    const now = this.parts.world.now();
    this.show(row, null, now);
    const restsOnTitle = shownOf(row)?.evidence.reading?.source === "title";
    if (restsOnTitle && row.host === null)
      this.emit(row, "title", now, [{ kind: "status", status: null }]);
  }

  private async read(due: readonly Due[], startedAt: number | null): Promise<void> {
    const { world, roster } = this.parts;
    const at = world.now();
    const screens = await world.readScreens(due.map(({ place }) => place));
    for (const [index, one] of due.entries()) {
      const { row, watched } = one;
      const screen = screens[index];
      const isStillAsked =
        roster.withId(row.id) === row && questionAbout(row, patternsOf(row)) === watched.question;
      if (!screen || !isStillAsked) continue;
      const hasNews =
        watched.question === "answer"
          ? this.takeTitle(one, screen, at)
          : this.takeScreen(one, screen, at, startedAt ?? at);
      watched.pace.asked(at, longestWait(one, screen));
      if (hasNews) watched.pace.hurry();
      watched.digest = digestOf(screen);
    }
  }

  private takeTitle({ row, watched }: Due, { title }: Screen, at: number): boolean {
    const patterns = patternsOf(row).title;
    const facts = patterns ? factsOfTitle(row, title, patterns, at) : [];
    const titleIsCurrentAt = row.shown.since + TITLE_LAG_MS;
    watched.repeatAt = facts.length === 0 && at <= titleIsCurrentAt ? titleIsCurrentAt + 1 : null;
    this.emit(row, "title", at, facts);
    return facts.length > 0;
  }

  private takeScreen(
    { row, watched, activity }: Due,
    screen: Screen,
    at: number,
    since: number,
  ): boolean {
    const { processes } = this.parts;
    const subject = subjectOf(row, row.shown.conversation);
    const found = sightingOf(screen, patternsOf(row), {
      runsCommand: () => row.process !== null && runsShell(processes, row.process.pid),
      likelyReason: () => this.runners.named(row.agent)?.adapter.likelyRequest?.(subject),
    });
    // While output goes on, a request may be only a line of it, so it has to be seen twice.
    const isNewRequest = found?.state === "blocked" && row.screen?.state !== "blocked";
    const isInDoubt =
      isNewRequest && !activity.isStill && watched.repeatAt === null && since === at;
    watched.repeatAt = isInDoubt ? at + 1000 : null;
    if (isInDoubt) return false;
    watched.program?.read(screen.text);
    return this.show(
      row,
      found ?? watched.program?.next(row.screen ?? null, activity, at) ?? null,
      since,
    );
  }

  /** Whether that is news. */
  private show(row: Row, sighting: Sighting | null, at: number): boolean {
    if (sighting?.rule === row.screen?.rule) return false;
    this.emit(row, "terminal", at, [{ kind: "screen", sighting }]);
    return true;
  }

  private emit(row: Row, source: Source, at: number, facts: readonly Fact[]): void {
    this.parts.intake.emit(subjectOf(row, row.shown.conversation), { at, source }, facts);
  }
}

function patternsOf({ agent }: Row): ScreenPatterns {
  return agentNamed(agent)?.screen ?? {};
}

/** Whether the agent, or a worker of its own kind, has started a shell. */
function runsShell(processes: AgentProcesses, pid: number): boolean {
  const all = processes.table.all();
  const workers = all.filter((info) => info.parent === pid && processes.recognized(info));
  const parents = new Set([pid, ...workers.map((worker) => worker.pid)]);
  return all.some(({ parent, name }) => parents.has(parent) && SHELLS.test(name));
}

function longestWait({ row, watched }: Due, screen: Screen): number {
  const tellsNothing = !screen.text && (screen.title === null || !patternsOf(row).title);
  if (tellsNothing) return LONGEST_WAIT_MS.unreadable;
  const mayBringRequest = watched.digest !== digestOf(screen) && row.shown.state !== "blocked";
  return mayBringRequest ? LONGEST_WAIT_MS.changing : LONGEST_WAIT_MS.unchanged;
}

function digestOf(screen: Screen): number {
  return Bun.hash.crc32(JSON.stringify(screen));
}
