import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Visit } from "../http/service.ts";
import type { Visits } from "../remote/visits.ts";
import type { Row } from "../sessions/row.ts";
import { Walk } from "../sessions/walk.ts";
import type { FocusResult } from "../terminals/place.ts";

/** Takes the user to sessions. */
export class Navigator {
  private readonly walk = new Walk();

  constructor(
    private readonly engine: Engine,
    private readonly hosts: Pick<Visits, "focus">,
  ) {}

  async focus(row: Row): Promise<Visit> {
    const { engine } = this;
    const view = engine.view(row);
    const result = await this.raise(row);
    if (result.reached !== "nothing") {
      // The pane that the user has just left counts again at once, so that `previous` finds it.
      for (const other of engine.rows) if (other !== row) engine.look(other, false);
      if (row.shown.since === view?.since) this.markSeen(row, result);
    }
    return { ...result, session: (engine.view(row) ?? view)?.session ?? null };
  }

  async step(direction: 1 | -1): Promise<Visit> {
    const { engine } = this;
    const view = this.walk.step(engine.views(), direction, engine.world.now());
    const row = view && engine.withId(view.session.id);
    if (!row) return { reached: "nothing", where: "", remedy: null, session: null };
    return this.focus(row);
  }

  private markSeen(row: Row, { reached }: FocusResult): void {
    const { engine } = this;
    engine.act(row, { kind: "seen" });
    // Presence cannot ask about a host with hooks alone, so getting there is its pane's one look.
    const isOnlyLook = row.host !== null && !row.far && reached === "pane";
    if (isOnlyLook) for (const looking of [true, false]) engine.look(row, looking);
  }

  private async raise(row: Row): Promise<FocusResult> {
    const { table } = this.engine.world;
    if (row.host !== null) return this.hosts.focus(row, row.host);
    const place = placeOf(row);
    if (place) return (await import("../terminals/focus.ts")).focus(place, table);
    const where = row.surroundings.cwd ?? "an unknown folder";
    return { reached: "nothing", where, remedy: whyNoPlace(row) };
  }
}

function whyNoPlace({ detached }: Row): string {
  return detached
    ? "Its terminal has left. Resume the session in a new one."
    : "It never told its terminal. Report through Beckon's hook, `beckon report` or `beckon run`.";
}
