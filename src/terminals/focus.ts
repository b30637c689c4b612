import { plain } from "../sessions/words.ts";
import { Failure, messageOf } from "../system/errors.ts";
import type { ProcessTable } from "../system/processes.ts";
import { showInApp } from "./desktop-app.ts";
import { uncover } from "./embedded.ts";
import type { Multiplexer, PaneClues } from "./layers.ts";
import { clientPlace, type Location, locate, MAX_NESTED } from "./locate.ts";
import { commandLine } from "./open/job.ts";
import type { FocusResult, Place } from "./place.ts";
import { Probe } from "./probe.ts";
import { type Outcome, raiseTerminal } from "./raise.ts";
import type { Undo } from "./undo.ts";
import { PaneViews } from "./views.ts";

/**
 * Takes the user to a place, from the innermost layer outward. It never throws, and claims only
 * what it has checked.
 */
export async function focus(
  place: Place,
  table: ProcessTable,
  undo?: Undo[],
): Promise<FocusResult> {
  const layers: string[] = [];
  const { remedy, ...outcome } = await reach(place, new Probe(table, undo), layers).catch(failed);
  PaneViews.of(table).forget();
  return {
    ...outcome,
    where: plain(layers.join(", in ") || "an unknown terminal", 200),
    remedy: remedy && plain(remedy, 400),
  };
}

/** Adds to `layers` the name of each layer that it passes. */
async function reach(place: Place, probe: Probe, layers: string[]): Promise<Outcome> {
  const location = await locate(place, probe);
  const { multiplexer, clues, embedded } = location;
  const hiddenIn = embedded ? await uncover(clues, probe) : null;
  const outcome = multiplexer
    ? await reachPane(multiplexer, clues, probe, layers)
    : await reachTerminal(location, probe, layers);
  if (!hiddenIn || outcome.reached === "nothing") return outcome;
  const remedy = outcome.remedy ?? `It runs in a terminal inside ${hiddenIn}. Go to it there.`;
  const { alone, ...rest } = outcome;
  return { ...rest, reached: "window", remedy };
}

async function reachPane(
  multiplexer: Multiplexer,
  clues: PaneClues,
  probe: Probe,
  layers: string[],
): Promise<Outcome> {
  if (layers.length >= MAX_NESTED) {
    const cause = `${multiplexer.name} is attached only to itself`;
    throw new Failure(cause, "Attach it from a terminal.");
  }
  const pane = await multiplexer.find(clues, probe);
  layers.push(pane?.where ?? `a ${multiplexer.name} pane`);
  if (!pane) {
    const cause = `That pane has closed, or ${multiplexer.name} does not answer`;
    throw new Failure(cause, "Check that its session still runs.");
  }

  const { client, typing, selected, attach, undo, remedy = null } = await pane.select();
  if (undo) probe.undo?.push(undo);
  if (attach) {
    const howToAttach = `No terminal is attached to it. Run: ${commandLine(attach)}`;
    return { reached: selected ? "pane" : "nothing", remedy: howToAttach, attach };
  }
  if (client === null) return { reached: "nothing", remedy };
  await probe.table.refresh(client);
  const outer = await reach(clientPlace(client, clues), probe.again(), layers).catch(failed);
  const windowCame = outer.reached !== "nothing";
  if (!selected) return { reached: windowCame ? "window" : "nothing", remedy };
  // A key binding inside the multiplexer needs no window raised, so it works on every desktop.
  return typing && !windowCame ? { reached: "pane", remedy: null } : outer;
}

async function reachTerminal(location: Location, probe: Probe, layers: string[]): Promise<Outcome> {
  const { offDesktop, terminal, clues } = location;
  const inApp = await showInApp(location, probe).catch(() => null);
  if (inApp) {
    layers.push(clues.inApp?.name ?? "");
    return inApp;
  }
  const showsMultiplexer = layers.length > 0;
  const name = terminalName(location);
  if (name || !showsMultiplexer)
    layers.push(
      clues.tty ? `${name ?? "a terminal"} on ${clues.tty}` : (name ?? "an unknown terminal"),
    );
  if (offDesktop === "closed")
    throw new Failure("That terminal has closed", "Resume the session in another.");
  const mayHaveWindow = !offDesktop && (probe.desktop || terminal || hasDisplay(clues, probe));
  if (showsMultiplexer && !mayHaveWindow) return { reached: "pane", remedy: null };
  if (offDesktop) {
    const remedy = "Run the agent inside tmux, where Beckon can select its pane.";
    throw new Failure("It has no window on this desktop", remedy);
  }
  return raiseTerminal(location, probe);
}

function terminalName({ offDesktop, terminal }: Location): string | undefined {
  if (offDesktop === "remote") return "a remote login";
  return offDesktop === "console" ? "the console" : terminal?.name;
}

function hasDisplay({ processes: [own] }: PaneClues, { table }: Probe): boolean {
  const env = own ? table.env(own.pid, ["DISPLAY", "WAYLAND_DISPLAY"]) : process.env;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

function failed(error: unknown): Outcome {
  const remedy = (error instanceof Failure && error.remedy) || "Run `beckon doctor`.";
  return { reached: "nothing", remedy: `${messageOf(error)}. ${remedy}` };
}
