import { agentNamed } from "../../agents/catalog.ts";
import type { ScreenPatterns } from "../../agents/screen-patterns.ts";
import { heardAt, type Row, shownOf, subjectOf } from "../../sessions/row.ts";
import type { Fact, ScreenReading, Source } from "../../sessions/signal.ts";
import { stackOf } from "../../system/errors.ts";
import type { Screen } from "../../terminals/pane-text.ts";
import type { Place } from "../../terminals/place.ts";
import type { AgentProcesses } from "../agent-processes.ts";
import type { EngineParts } from "../parts.ts";
import { placeOf } from "../place.ts";
import type { Runners } from "../runner.ts";
import { type Activity, activityOf, STILL_MS } from "./activity.ts";
import { findDialog } from "./dialog.ts";
import { HomeScreens } from "./home-screen.ts";
import { isSightingOutdated, MainAgent } from "./main-agent.ts";
import { ProgramState } from "./program-state.ts";
import { awaitsAssumedMenu, type Question, questionAbout } from "./question.ts";
import { ReadingPlan } from "./reading-plan.ts";
import { ReportedRequest } from "./reported-request.ts";
import { sightingOf } from "./sighting.ts";
import { factsOfTitle, TITLE_LAG_MS } from "./title.ts";

export interface ScreenSettings {
  readScreen: boolean;
  programs: readonly string[];
}

/** A turn whose requests are reported is read only after this long with no signal. */
const STALLED_MS = 4000;
/** A request that may be about to go from the screen is looked for again after this long. */
const SECOND_LOOK_MS = 1000;
const SHELLS = /^(bash|sh|zsh|powershell|pwsh|cmd)(\.exe)?$/i;

/** A pane that is to be read now. */
interface Due {
  row: Row;
  place: Place;
  plan: ReadingPlan;
  activity: Activity;
}

/** Reads the panes of the rows that no other source explains, and drops their text at once. */
export class ScreenReader {
  /** The rows that are in question, and those that have changed since they were not. */
  private readonly candidates = new Set<Row>();
  private readonly plans = new WeakMap<Row, ReadingPlan>();
  private readonly programs = new WeakMap<Row, ProgramState>();
  private readonly requests = new WeakMap<Row, ReportedRequest>();
  private readonly mainAgents = new WeakMap<Row, MainAgent>();
  private readonly homes = new HomeScreens();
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

  changed(row: Row): void {
    this.candidates.add(row);
  }

  removed(row: Row): void {
    this.candidates.delete(row);
  }

  /** Whether the row may be at work unseen, since its pane has yet to be read. */
  mayHideWork(row: Row): boolean {
    const isInQuestion = row.host === null && this.questionAbout(row) === "main-agent";
    return isInQuestion && !this.mainAgents.get(row)?.hasLooked;
  }

  tick(): void {
    if (this.reading) return;
    const { world } = this.parts;
    const due: Due[] = [];
    for (const row of this.candidates) {
      // A host's engine reads its own screens.
      const runsHere = row.host === null && !row.death;
      const question = runsHere && this.questionAbout(row);
      if (!question) {
        this.candidates.delete(row);
        if (runsHere) this.forget(row);
        continue;
      }
      const pane = this.follow(row, question);
      if (pane && !this.findsSuspended(row)) due.push(pane);
    }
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

  private questionAbout(row: Row): Question | null {
    const question = questionAbout(row, patternsOf(row));
    // A key can tell of an answer with no text being read.
    return this.settings().readScreen || (question === "answer" && !row.shown.tracked)
      ? question
      : null;
  }

  /** Takes in what the row's terminal tells without being read. Gives the pane if it is due. */
  private follow(row: Row, question: Question): Due | null {
    const { world } = this.parts;
    const place = placeOf(row);
    const needsStall = question === "stalled-turn" && !row.screen;
    if (!place || (needsStall && world.now() - heardAt(row) < STALLED_MS)) return null;
    const activity = activityOf(world, place.tty);
    const now = world.now();
    if (question === "main-agent") {
      if (isSightingOutdated(row)) this.show(row, null, now);
      const isDue = this.mainAgentOf(row).isDue(row, activity, now);
      return isDue ? { row, place, plan: this.planOf(row, question), activity } : null;
    }
    // What an earlier reading showed was of the turn that is over.
    if (question === "home") this.show(row, null, now);
    if (question === "answer") {
      const { readScreen } = this.settings();
      const request = this.requestOf(row);
      if (!readScreen) request.hasLeft(null, false, activity);
      const wasAnswered = !row.shown.tracked && request.wasAnsweredUnseen(activity);
      if (wasAnswered) this.parts.roster.act(row, { kind: "answered" }, now);
      const isWorthReading =
        readScreen && !(this.plans.get(row)?.wasUseless && request.isUnreadable);
      if (wasAnswered || !isWorthReading) return null;
    }
    const program = row.screen?.state === "blocked" ? undefined : this.programOf(row);
    if (program) this.show(row, program.next(row.screen ?? null, activity, now), now);
    const commandMayAsk = patternsOf(row).commandsMayAsk && shownOf(row)?.evidence.tools.length;
    if (needsStall && !activity.isStill && !commandMayAsk) return null;
    const plan = this.planOf(row, question);
    return plan.isDue(now, activity) ? { row, place, plan, activity } : null;
  }

  private planOf(row: Row, question: Question): ReadingPlan {
    const before = this.plans.get(row);
    const plan = before?.question === question ? before : new ReadingPlan(question);
    this.plans.set(row, plan);
    return plan;
  }

  private mainAgentOf(row: Row): MainAgent {
    return this.mainAgents.getOrInsertComputed(row, () => new MainAgent());
  }

  /** The pane of a suspended agent shows its shell. Liveness looks for that only in mid-turn. */
  private findsSuspended(row: Row): boolean {
    const { world } = this.parts;
    const stopped = (row.process && world.table.get(row.process.pid)?.stopped) ?? false;
    if (stopped) this.emit(row, "process", world.now(), [{ kind: "suspended", stopped }]);
    return stopped;
  }

  private programOf(row: Row): ProgramState | undefined {
    const isListed = this.settings().programs.includes(row.surroundings.alias ?? "");
    if (!isListed || row.conversations.length > 0) return undefined;
    return this.programs.getOrInsertComputed(row, () => new ProgramState());
  }

  private requestOf(row: Row): ReportedRequest {
    const known = this.requests.get(row);
    if (known?.since === row.shown.since) return known;
    const request = new ReportedRequest(row.shown.since);
    this.requests.set(row, request);
    this.plans.delete(row);
    return request;
  }

  /** Withdraws what an earlier reading has told. */
  private forget(row: Row): void {
    const now = this.parts.world.now();
    this.plans.delete(row);
    this.mainAgents.delete(row);
    this.show(row, null, now);
    const restsOnTitle = shownOf(row)?.evidence.reading?.source === "title";
    if (restsOnTitle) this.emit(row, "title", now, [{ kind: "status", status: null }]);
  }

  private async read(due: readonly Due[], startedAt: number | null): Promise<void> {
    const { world, roster } = this.parts;
    const at = world.now();
    const screens = await world.readScreens(due.map(({ place }) => place));
    for (const [index, pane] of due.entries()) {
      const { row, plan } = pane;
      const screen = screens[index];
      const isStillAsked =
        roster.withId(row.id) === row && this.questionAbout(row) === plan.question;
      if (!screen || !isStillAsked) continue;
      if (plan.question === "main-agent") {
        this.emit(row, "terminal", at, this.mainAgentOf(row).read(row, screen.text, at));
        continue;
      }
      const gaveNothing = screen.title === null && !screen.text;
      const wasAnswered = plan.question === "answer" && this.showsAnswer(pane, screen);
      if (wasAnswered) roster.act(row, { kind: "answered" }, at);
      if (wasAnswered || (gaveNothing && plan.retries(at))) continue;
      const hasNews = this.take(pane, screen, at, startedAt);
      const isUseless = gaveNothing || (!screen.text && !patternsOf(row).title);
      plan.wasRead(at, screen, isUseless ? "useless" : hasNews ? "news" : "same");
    }
  }

  /** Whether the screen has told anything new. */
  private take(pane: Due, screen: Screen, at: number, startedAt: number | null): boolean {
    const { row, plan } = pane;
    if (plan.question === "answer") return this.takeTitle(pane, screen, at);
    if (plan.question !== "home") return this.takeScreen(pane, screen, at, startedAt);
    const hasLeft = this.homes.showsMove(row, screen, patternsOf(row));
    if (hasLeft) this.emit(row, "terminal", at, [{ kind: "opened", again: true }]);
    return hasLeft;
  }

  /** Where the title tells whether the agent waits, that is left to it. */
  private showsAnswer({ row, plan, activity }: Due, { title, text }: Screen): boolean {
    const patterns = patternsOf(row);
    const request = this.requestOf(row);
    const titleTells =
      title !== null &&
      Object.values(patterns.title ?? {}).some(
        (pattern) => pattern instanceof RegExp && pattern.test(title),
      );
    const isOfEarlierRequest = this.plans.get(row) !== plan;
    if (row.shown.tracked || titleTells || isOfEarlierRequest) return false;
    const isDialog = text !== null && findDialog(text, patterns.dialogs) !== undefined;
    const hadTimeToOpen = activity.isStill && this.parts.world.now() - request.since >= STILL_MS;
    const isAbsent = text !== null && !isDialog && hadTimeToOpen && awaitsAssumedMenu(row);
    return isAbsent || request.hasLeft(text, isDialog, activity);
  }

  private takeTitle({ row, plan, activity }: Due, { title, text }: Screen, at: number): boolean {
    const patterns = patternsOf(row).title;
    const facts = patterns ? factsOfTitle(row, title, patterns, at) : [];
    const titleIsCurrentAt = row.shown.since + TITLE_LAG_MS;
    const mayStillChange = facts.length === 0 && at <= titleIsCurrentAt;
    // A request that is still being drawn is read again when it stands.
    const isBeingDrawn = text !== null && !activity.isStill;
    if (mayStillChange && patterns) plan.repeatAt = titleIsCurrentAt + 1;
    else plan.repeatAt = mayStillChange && isBeingDrawn ? at + STILL_MS : null;
    this.emit(row, "title", at, facts);
    return facts.length > 0;
  }

  private takeScreen(
    { row, plan, activity }: Due,
    screen: Screen,
    at: number,
    startedAt: number | null,
  ): boolean {
    const subject = subjectOf(row, row.shown.conversation);
    const found = sightingOf(screen, patternsOf(row), {
      runsCommand: () => row.process !== null && runsShell(this.parts.processes, row.process.pid),
      likelyReason: () => this.runners.named(row.agent)?.adapter.likelyRequest?.(subject),
    });
    // It may be one line of a stream, or a dialog whose answer was reported before it was erased.
    const mayPass = !activity.isStill || at - heardAt(row) < SECOND_LOOK_MS;
    const isNewRequest = found?.state === "blocked" && row.screen?.state !== "blocked";
    const needsSecondLook = isNewRequest && mayPass && plan.repeatAt === null && startedAt === null;
    plan.repeatAt = needsSecondLook ? at + SECOND_LOOK_MS : null;
    if (needsSecondLook) return false;
    const program = this.programOf(row);
    program?.read(screen.text);
    const sighting = found ?? program?.next(row.screen ?? null, activity, at) ?? null;
    return this.show(row, sighting, startedAt ?? at);
  }

  /** Whether that is news. */
  private show(row: Row, sighting: ScreenReading | null, at: number): boolean {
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
