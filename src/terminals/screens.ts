import type { ProcessTable } from "../system/processes.ts";
import { type Location, locate, tabOf } from "./locate.ts";
import { tmux } from "./multiplexers/tmux.ts";
import { captureAll } from "./multiplexers/tmux-capture.ts";
import type { Screen } from "./pane-text.ts";
import type { Place } from "./place.ts";
import { Probe } from "./probe.ts";
import { titleOf } from "./title.ts";

const UNREADABLE: Screen = { title: null, text: null };

/** The title and the text of each place's pane, as far as they are told. It never throws. */
export async function readScreens(
  places: readonly Place[],
  table: ProcessTable,
): Promise<Screen[]> {
  const probe = new Probe(table);
  const locations = await Promise.all(places.map((place) => locate(place, probe)));
  // The pane around an embedded terminal shows other things too.
  const inTmux = locations.filter(({ multiplexer, embedded }) => multiplexer === tmux && !embedded);
  const captured = await captureAll(
    inTmux.map(({ clues }) => clues),
    probe,
  );
  return Promise.all(
    locations.map((location) =>
      inTmux.includes(location)
        ? (captured.get(location.clues) ?? UNREADABLE)
        : readOne(location, probe).catch(() => UNREADABLE),
    ),
  );
}

async function readOne(location: Location, probe: Probe): Promise<Screen> {
  if (location.embedded) return UNREADABLE;
  const { multiplexer, clues } = location;
  const pane = multiplexer ? await multiplexer.find(clues, probe) : await tabOf(location, probe);
  const title = await titleOf(location, probe).catch(() => null);
  return { title, text: (await pane?.text?.()) ?? null };
}
