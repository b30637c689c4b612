import { plain } from "../sessions/words.ts";
import { Failure, messageOf } from "../system/errors.ts";
import type { ProcessTable } from "../system/processes.ts";
import { clientPlace, type Location, locate, MOST_NESTED } from "./locate.ts";
import type { FocusResult, Place } from "./place.ts";
import { type Outcome, raiseTerminal } from "./raise.ts";
import { Survey } from "./survey.ts";

/** Takes the user to a place, from the innermost layer outward. It never throws, and claims only what it has checked. */
export async function focus(place: Place, table: ProcessTable): Promise<FocusResult> {
  const steps: string[] = [];
  const { reached, remedy } = await reach(place, new Survey(table), steps).catch(failed);
  return {
    reached,
    where: plain(steps.join(", in ") || "an unknown terminal", 200),
    remedy: remedy && plain(remedy, 400),
  };
}

/** Adds to `steps` the name of each layer that it passes. */
async function reach(place: Place, survey: Survey, steps: string[]): Promise<Outcome> {
  const location = await locate(place, survey);
  const { multiplexer, seat } = location;
  if (!multiplexer) return reachOutermost(location, survey, steps);
  if (steps.length >= MOST_NESTED)
    throw new Failure(
      `${multiplexer.name} is attached only to itself`,
      "Attach it from a terminal.",
    );
  const pane = await multiplexer.find(seat, survey);
  steps.push(pane?.where ?? `a ${multiplexer.name} pane`);
  if (!pane)
    throw new Failure(
      `That pane has closed, or ${multiplexer.name} does not answer`,
      "Check that its session still runs.",
    );

  const { client, typing, selected, remedy = null } = await pane.select();
  if (client === null) return { reached: selected ? "pane" : "nothing", remedy };
  await survey.table.refresh(client);
  const outer = await reach(clientPlace(client, place), survey.again(), steps).catch(failed);
  if (!selected) return { reached: outer.reached === "nothing" ? "nothing" : "window", remedy };
  // A key binding inside the multiplexer needs no window raised, so it works on every desktop.
  return typing && outer.reached === "nothing" ? { reached: "pane", remedy: null } : outer;
}

async function reachOutermost(
  location: Location,
  survey: Survey,
  steps: string[],
): Promise<Outcome> {
  const { away, terminal, seat } = location;
  const nested = steps.length > 0;
  const { DISPLAY, WAYLAND_DISPLAY } = seat.line[0]
    ? survey.table.env(seat.line[0].pid, ["DISPLAY", "WAYLAND_DISPLAY"])
    : process.env;
  const name =
    away === "remote" ? "a remote login" : away === "console" ? "the console" : terminal?.name;
  if (name || !nested)
    steps.push(
      `${name ?? (seat.tty ? "a terminal" : "an unknown terminal")}${seat.tty ? ` on ${seat.tty}` : ""}`,
    );
  if (away === "closed")
    throw new Failure("That terminal has closed", "Resume the session in another.");
  const noDesktop = away || !(survey.desktop || terminal || DISPLAY || WAYLAND_DISPLAY);
  if (noDesktop && nested) return { reached: "pane", remedy: null };
  if (away)
    throw new Failure(
      "It has no window on this desktop",
      "Run the agent inside tmux, where Beckon can select its pane.",
    );
  return raiseTerminal(location, survey);
}

function failed(error: unknown): Outcome {
  const remedy = (error instanceof Failure && error.remedy) || "Run `beckon doctor`.";
  return { reached: "nothing", remedy: `${messageOf(error)}. ${remedy}` };
}
