import { agentNamed } from "../agents/catalog.ts";
import { remember } from "../agents/hooked.ts";
import { idOf } from "../engine/agent-processes.ts";
import { Refusal, type Service } from "../http/service.ts";
import { explain } from "../sessions/explain.ts";
import type { Roster } from "../sessions/roster.ts";
import { type Row, subjectOf } from "../sessions/row.ts";
import type { Fact } from "../sessions/signal.ts";
import { plain } from "../sessions/words.ts";
import type { Store } from "../store/store.ts";
import type { Health } from "../system/health.ts";
import { Navigator } from "./navigator.ts";
import type { Settings } from "./settings.ts";
import type { Watcher } from "./watcher.ts";

export interface ServiceParts extends Pick<Service, "hostOfToken" | "reloadRemotes" | "stop"> {
  watcher: Watcher;
  settings: Settings;
  store: Store;
  health(): Promise<Health[]>;
}

export function serviceOf({ watcher, settings, store, health, ...rest }: ServiceParts): Service {
  const { engine, recorder, announcer } = watcher;
  const { roster, world } = engine;
  const navigator = new Navigator(engine);
  const probes: string[] = [];

  /** Nothing that the user did is acknowledged before it is stored. */
  async function commit(): Promise<void> {
    engine.settle();
    watcher.publishSoon();
    await recorder.writeSoon();
  }

  /** The user is now looking somewhere else, and the count should not wait for the next poll to show it. */
  function arrived(): Promise<void> {
    void watcher.presence.ask();
    return commit();
  }

  return {
    ...rest,
    async hook(name, request) {
      const agent = agentNamed(name);
      if (!agent && name !== "custom")
        throw new Refusal(404, `no agent is named "${plain(name, 40)}"`);
      const { beckon_probe: probe, pid } = request.payload;
      if (typeof probe === "string") return remember(probes, probe.slice(0, 64), 32);
      if (request.host === null && request.pid !== null) await world.table.refresh(request.pid);
      if (request.host === null && !agent && typeof pid === "number")
        await world.table.refresh(pid);
      if (agent) engine.hook(agent, request);
      else engine.report(request);
      await recorder.written();
    },
    async launch({ pid, agent, headless, sessionId, name, mute }) {
      await world.table.refresh(pid);
      const [info] = engine.processes.line(pid);
      const row = info && engine.found(agentNamed(agent) ? agent : "custom", idOf(info));
      if (!row) throw new Refusal(400, `pid: Beckon sees no process ${pid}`);
      const surroundings = {
        ...(agentNamed(agent) ? {} : { alias: plain(agent, 40) }),
        ...(headless ? { headless } : {}),
      };
      const named: Fact[] = sessionId ? [{ kind: "lost" }] : [];
      engine.emit(subjectOf(row, sessionId), { at: world.now(), source: "process" }, [
        ...named,
        { kind: "placed", surroundings },
      ]);
      if (name) roster.act(row, { kind: "rename", name }, world.now());
      if (mute) roster.act(row, { kind: "mute" }, world.now());
      await commit();
    },
    snapshot: () => watcher.snapshot(),
    subscribe: (listener) => watcher.subscribe(listener),
    explain(named) {
      const row = rowNamed(roster, named);
      const view = roster.view(row);
      if (!view) throw unknownSession(named);
      return explain(row, view.session, world.now());
    },
    focus: (named) => navigator.focus(rowNamed(roster, named)).finally(arrived),
    step: (direction) => navigator.step(direction).finally(arrived),
    async act(named, action) {
      const row = rowNamed(roster, named);
      roster.act(row, action, world.now());
      await commit();
      return roster.view(row)?.session ?? null;
    },
    async order(names) {
      roster.order(names.map((named) => rowNamed(roster, named)));
      await commit();
    },
    pause(forMs) {
      announcer.setPause({ pausedUntil: forMs === undefined ? null : world.now() + forMs });
      return commit();
    },
    resume() {
      announcer.setPause(null);
      return commit();
    },
    switches: () => settings.switches,
    turn: (name, on) => settings.turn(name, on),
    history: (from) => store.history(from),
    async health() {
      const agents = Object.fromEntries(
        [...engine.runners].map(([name, runner]) => [name, runner.health]),
      );
      return {
        pid: process.pid,
        health: [settings.health(), store.health(), ...(await health())],
        agents,
        probes,
      };
    },
  };
}

function rowNamed(roster: Roster, named: string): Row {
  const exact =
    roster.directory.rows.get(named) ??
    (/^\d{1,3}$/.test(named) ? roster.directory.withNumber(Number(named)) : undefined);
  if (exact) return exact;
  const fold = (name: string): string => name.normalize().toLowerCase();
  const alike = roster
    .views()
    .flatMap(({ session }) => (fold(session.name) === fold(named) ? session : []));
  const chosen = alike.filter(
    ({ state, headless, parent }) => state !== "exited" && !headless && parent === null,
  );
  const [first, ...others] = chosen.length > 0 ? chosen : alike;
  if (first && others.length > 0) {
    throw new Refusal(
      409,
      `several sessions are named "${first.name}": ${[first, ...others].map(({ number }) => number).join(", ")}. Give the number`,
    );
  }
  const row = first && roster.directory.rows.get(first.id);
  if (!row) throw unknownSession(named);
  return row;
}

function unknownSession(named: string): Refusal {
  return new Refusal(404, `no session has the number or name "${plain(named, 40)}"`);
}
