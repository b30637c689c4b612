import { linksOf, reopeningOf } from "../agents/resume.ts";
import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Visit } from "../http/service.ts";
import type { Visits } from "../remote/visits.ts";
import type { Row } from "../sessions/row.ts";
import { Walk } from "../sessions/walk.ts";
import { newQueue } from "../system/queue.ts";
import { focus } from "../terminals/focus.ts";
import type { FocusResult } from "../terminals/place.ts";
import { attachIfDetached, commandLineOf, reopen } from "../terminals/reopen.ts";
import type { Undo } from "../terminals/undo.ts";
import { WayBack } from "../terminals/way-back.ts";

const MAX_WAYS_BACK = 20;
const NOWHERE: Visit = { reached: "nothing", where: "", remedy: null, session: null };

/** Takes the user to sessions, and back. */
export class Navigator {
  private readonly walk = new Walk();
  private waysBack: WayBack[] = [];
  /** One jump at a time, so that a double click does not open two terminals. */
  private readonly queue = newQueue();

  constructor(
    private readonly engine: Engine,
    private readonly hosts: Pick<Visits, "focus">,
  ) {}

  async focus(row: Row): Promise<Visit> {
    const { engine } = this;
    const view = engine.view(row);
    const { alone, ...result } = await this.queue(() => this.jump(row));
    if (result.reached !== "nothing") {
      this.leaveAllBut(row);
      const isInSight = result.reached === "pane" || (alone && !this.mayBeCovered(row));
      if (isInSight && row.shown.since === view?.since)
        engine.act(row, { kind: "visit", at: engine.world.now() });
    }
    return { ...result, session: (engine.view(row) ?? view)?.session ?? null };
  }

  async step(direction: 1 | -1): Promise<Visit> {
    const { engine } = this;
    const view = this.walk.step(engine.views(), direction, engine.world.now());
    const row = view && engine.withId(view.session.id);
    return row ? this.focus(row) : NOWHERE;
  }

  /** Undoes the last jump that has not been undone. With none, `where` is empty. */
  async back(): Promise<Visit> {
    const result = await this.queue(() => this.waysBack.pop()?.take());
    if (result && result.reached !== "nothing") this.leaveAllBut(null);
    return { ...NOWHERE, ...result };
  }

  private async jump(row: Row): Promise<FocusResult> {
    const wayBack = new WayBack(this.engine.world.table);
    const result = await wayBack.record(() => this.show(row, wayBack.steps));
    if (!wayBack.isEmpty) this.waysBack = [...this.waysBack, wayBack].slice(-MAX_WAYS_BACK);
    return result;
  }

  private async show(row: Row, undo: Undo[]): Promise<FocusResult> {
    const { table } = this.engine.world;
    const { host, death, detached, surroundings } = row;
    if (host !== null) return attachIfDetached(() => this.hosts.focus(row, host, undo), table);
    const { cwd, viewer } = surroundings;
    const folder = cwd ?? "an unknown folder";
    // A session that still has its process must not be resumed a second time.
    const hasNoWindow = viewer === null || detached;
    const reopening = reopeningOf(row, this.engine.profilesOf(row.agent));
    const mayReopen = reopening?.startsAgent ? death || detached : hasNoWindow;
    const job = mayReopen && reopening ? { ...reopening, cwd } : null;
    const place = placeOf(row);
    if (job && (hasNoWindow || !place)) return reopen(job, folder);
    if (!place) return { reached: "nothing", where: folder, remedy: whyNoPlace(row) };
    const linked = { ...place, ...linksOf(row, table) };
    const result = await attachIfDetached(() => focus(linked, table, undo), table);
    if (!job) return result;
    if (result.reached === "nothing") return reopen(job, result.where);
    if (result.remedy) return result;
    const command = commandLineOf(job);
    return { ...result, remedy: `To resume it, run: ${command}`, command };
  }

  /** The pane that the user has just left counts again at once, so that `previous` finds it. */
  private leaveAllBut(row: Row | null): void {
    for (const other of this.engine.rows) if (other !== row) this.engine.look(other, false);
  }

  /** Whether its window may show something else, although it has no other terminal here. */
  private mayBeCovered(row: Row): boolean {
    const { host, far, death, surroundings } = row;
    // Nothing selects a pane on a host that sends hooks alone.
    if (host !== null) return !far;
    const isEditorsOwn = !death && placeOf(row)?.tty === null;
    const sharesEditor = (other: Row): boolean =>
      other !== row && !other.death && other.surroundings.cwd === surroundings.cwd;
    return isEditorsOwn && [...this.engine.rows].some(sharesEditor);
  }
}

function whyNoPlace({ detached, surroundings }: Row): string {
  if (surroundings.viewer === null) return "It runs in the background, and no window shows it.";
  return detached
    ? "Its terminal has left. Resume the session in a new one."
    : "It never told its terminal. Report through Beckon's hook, `beckon report` or `beckon run`.";
}
