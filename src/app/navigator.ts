import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Visit } from "../http/service.ts";
import { remotePlace } from "../remote/place.ts";
import type { Row } from "../sessions/row.ts";
import { Walk } from "../sessions/walk.ts";
import type { FocusResult } from "../terminals/place.ts";

/** Takes the user to sessions. */
export class Navigator {
  private readonly walk = new Walk();

  constructor(private readonly engine: Engine) {}

  async focus(row: Row): Promise<Visit> {
    const { engine } = this;
    const view = engine.view(row);
    const result = await this.raise(row);
    if (result.reached !== "nothing") {
      // The pane that the user has just left counts again at once, so that `previous` finds it.
      for (const other of engine.rows) if (other !== row) engine.look(other, false);
      if (row.shown.since === view?.since) this.markSeen(row);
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

  private markSeen(row: Row): void {
    const { engine } = this;
    engine.act(row, { kind: "seen" });
    // Presence is never asked about a remote pane, so going there is the one look that it gets.
    if (row.host !== null) for (const looking of [true, false]) engine.look(row, looking);
  }

  private async raise(row: Row): Promise<FocusResult> {
    const { table } = this.engine.world;
    const { host, surroundings } = row;
    const env = { ...surroundings.terminal?.env };
    const place = host === null ? placeOf(row) : await remotePlace(host, env, table);
    if (place) return (await import("../terminals/focus.ts")).focus(place, table);
    const folder = surroundings.cwd ?? "an unknown folder";
    const where = host === null ? folder : `${folder} on ${host}`;
    return { reached: "nothing", where, remedy: whyNoPlace(row) };
  }
}

function whyNoPlace({ host, detached }: Row): string {
  if (host !== null)
    return `No terminal here holds a connection to ${host}. Open one with \`ssh ${host}\`.`;
  return detached
    ? "Its terminal has left. Resume the session in a new one."
    : "It never told its terminal. Report through Beckon's hook, `beckon report` or `beckon run`.";
}
