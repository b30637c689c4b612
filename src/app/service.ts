import { asWritten } from "../config/rules.ts";
import type { Engine } from "../engine/engine.ts";
import { Refusal, type Service } from "../http/service.ts";
import { MAX_SESSIONS } from "../sessions/directory.ts";
import { explain } from "../sessions/explain.ts";
import { nameOf } from "../sessions/labels.ts";
import type { Row } from "../sessions/row.ts";
import { plain } from "../sessions/words.ts";
import { addRule, removeRule } from "../setup/rules.ts";
import type { Store } from "../store/store.ts";
import type { Health } from "../system/health.ts";
import { editorWindowsHealth } from "../terminals/editor-windows.ts";
import { Hooks } from "./hooks.ts";
import type { Hosts } from "./hosts.ts";
import { Navigator } from "./navigator.ts";
import type { Settings } from "./settings.ts";
import { Undo } from "./undo.ts";
import type { Watcher } from "./watcher.ts";

export interface ServiceParts
  extends Pick<Service, "stop" | "askPermissions" | "testNotification"> {
  watcher: Watcher;
  settings: Settings;
  store: Store;
  hosts: Hosts;
  health(): Promise<Health[]>;
}

export function serviceOf({
  watcher,
  settings,
  store,
  hosts,
  health,
  ...rest
}: ServiceParts): Service {
  const { engine, recorder, announcer } = watcher;
  const { world } = engine;
  const navigator = new Navigator(engine, hosts.visits);
  const undo = new Undo(engine, (row) => hosts.adopt(row));
  const hooks = new Hooks(watcher);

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
    hostOfToken: (token) => hosts.links.hostOfToken(token),
    reloadRemotes: async () => hosts.links.reload(),
    hook: hooks.hook,
    async launch(launch) {
      await world.table.refresh(launch.pid);
      if (!engine.launch(launch))
        throw new Refusal(400, `pid: Beckon sees no process ${launch.pid}`);
      await commit();
    },
    snapshot: () => watcher.snapshot(),
    subscribe(listener) {
      watcher.on("snapshot", listener);
      return () => watcher.off("snapshot", listener);
    },
    explain(named) {
      const row = rowNamed(engine, named);
      const view = engine.view(row);
      if (!view) throw unknownSession(named);
      return explain(row, view.session, world.now());
    },
    focus: (named) => navigator.focus(rowNamed(engine, named)).finally(arrived),
    step: (direction) => navigator.step(direction).finally(arrived),
    back: () => navigator.back().finally(arrived),
    async act(named, action) {
      const row = rowNamed(engine, named);
      undo.act(row, action);
      await commit();
      return engine.view(row)?.session ?? null;
    },
    async dismissAll(only) {
      const unseen = engine
        .views()
        .filter(({ session }) => !only || only.includes(session.id))
        .filter(({ session }) => session.unread || session.needsAttention)
        .filter(({ session }) => session.state !== "blocked" || !session.seen)
        .flatMap(({ session }) => engine.withId(session.id) ?? []);
      for (const row of unseen) undo.act(row, { kind: "seen" });
      await commit();
      return unseen.length;
    },
    async undo(ids) {
      const undone = ids.filter((id) => undo.takeBack(id));
      await commit();
      return undone.length;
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
        health: [
          settings.health(),
          store.health(),
          ...fullListHealth(engine),
          ...editorWindowsHealth(),
          ...(await health()),
        ],
        agents: engine.health(),
        probes: hooks.probes,
      };
    },
  };
}

/** An agent's hook drops the refusal that it gets, so `doctor` has to tell of it. */
function fullListHealth(engine: Engine): Health[] {
  if ([...engine.rows].length < MAX_SESSIONS) return [];
  const detail = `all ${MAX_SESSIONS} rows are taken, so a new session is listed only once it needs you`;
  return [{ part: "sessions", ok: false, detail, remedy: "End some, or use `beckon forget`." }];
}

function rowNamed(engine: Engine, named: string): Row {
  const rows = engine.named(named);
  const [first] = rows;
  if (!first) throw unknownSession(named);
  if (rows.length === 1) return first;
  const meant = rows.flatMap((row) => engine.view(row) ?? []).map(({ session }) => nameOf(session));
  throw new Refusal(
    409,
    `several sessions match "${plain(named, 40)}": ${meant.join(", ")}. Give the number`,
  );
}

function unknownSession(named: string): Refusal {
  return new Refusal(404, `no session has the number or name "${plain(named, 40)}"`);
}
