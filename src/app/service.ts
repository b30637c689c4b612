import { agentNamed } from "../agents/catalog.ts";
import { remember } from "../agents/read-hook.ts";
import { asWritten } from "../config/rules.ts";
import type { Engine } from "../engine/engine.ts";
import { Refusal, type Service } from "../http/service.ts";
import { explain } from "../sessions/explain.ts";
import type { Row } from "../sessions/row.ts";
import { plain } from "../sessions/words.ts";
import { addRule, removeRule } from "../setup/rules.ts";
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
  const { world } = engine;
  const navigator = new Navigator(engine);
  const probes: string[] = [];

  /** Nothing that the user did is acknowledged before it is stored. */
  async function commit(): Promise<void> {
    watcher.publishSoon();
    await recorder.writeSoon();
  }

  /** The user now looks at another pane, which the count should show before the next poll. */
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
      if (request.host === null) {
        if (request.pid !== null) await world.table.refresh(request.pid);
        if (!agent && typeof pid === "number") await world.table.refresh(pid);
      }
      if (agent) engine.hook(agent, request);
      else engine.report(request);
      await recorder.written();
    },
    async launch(launch) {
      await world.table.refresh(launch.pid);
      if (!engine.launch(launch))
        throw new Refusal(400, `pid: Beckon sees no process ${launch.pid}`);
      await commit();
    },
    snapshot: () => watcher.snapshot(),
    subscribe: (listener) => watcher.subscribe(listener),
    explain(named) {
      const row = rowNamed(engine, named);
      const view = engine.view(row);
      if (!view) throw unknownSession(named);
      return explain(row, view.session, world.now());
    },
    focus: (named) => navigator.focus(rowNamed(engine, named)).finally(arrived),
    step: (direction) => navigator.step(direction).finally(arrived),
    async act(named, action) {
      const row = rowNamed(engine, named);
      engine.act(row, action);
      await commit();
      return engine.view(row)?.session ?? null;
    },
    async dismissAll() {
      const unseen = engine
        .views()
        .filter(({ session }) => session.unread || session.needsAttention)
        .filter(({ session }) => session.state !== "blocked" || !session.seen)
        .flatMap(({ session }) => engine.withId(session.id) ?? []);
      for (const row of unseen) engine.act(row, { kind: "seen" });
      await commit();
      return unseen.length;
    },
    rules: () => settings.config.rules.map(asWritten),
    addRule: (rule) => settings.edit((path) => addRule(path, rule)),
    removeRule: (rule) => settings.edit((path) => removeRule(path, rule)),
    async order(names) {
      engine.order(names.map((named) => rowNamed(engine, named)));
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
      return {
        pid: process.pid,
        health: [settings.health(), store.health(), ...(await health())],
        agents: engine.health(),
        probes,
      };
    },
  };
}

function rowNamed(engine: Engine, named: string): Row {
  const rows = engine.named(named);
  const [first] = rows;
  if (!first) throw unknownSession(named);
  if (rows.length === 1) return first;
  const numbers = rows.map(({ number }) => number).join(", ");
  throw new Refusal(
    409,
    `several sessions are named "${plain(named, 40)}": ${numbers}. Give the number`,
  );
}

function unknownSession(named: string): Refusal {
  return new Refusal(404, `no session has the number or name "${plain(named, 40)}"`);
}
