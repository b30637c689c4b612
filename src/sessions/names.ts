import { agentOf, type Row } from "./row.ts";
import { isFolded, type Session } from "./session.ts";
import type { Surroundings } from "./signal.ts";
import { formatPlace, plain } from "./words.ts";

export function nameOf(row: Row): string {
  return givenNameOf(row) ?? (folderOf(row) || agentOf(row));
}

/** The first name that the user gave it: in Beckon, in the agent or on its window. */
export function givenNameOf(row: Row): string | null {
  const { typedName, name, windowName } = row.surroundings;
  return row.marks.name || typedName || name || windowName || null;
}

/** The repository's name, also in its worktrees, or else the folder's. */
export function projectOf(row: Row): string {
  const { project, name } = row.surroundings;
  return project || folderOf(row) || name || agentOf(row);
}

const knownPlaces = new WeakMap<Surroundings, (string | null)[]>();
const folderNames = new WeakMap<Surroundings, string>();

function folderOf(row: Row): string {
  return folderNames.getOrInsertComputed(row.surroundings, ({ cwd = "" }) =>
    plain(partsOf(cwd).at(-1) ?? cwd),
  );
}

/** The ways to say where a row is, the most telling first: its folder and its pane. */
export function placesOf({ surroundings }: Row): (string | null)[] {
  return knownPlaces.getOrInsertComputed(surroundings, placesIn);
}

function placesIn({ cwd, pane }: Surroundings): (string | null)[] {
  const places = [cwd && partsOf(cwd).slice(-2).join("/"), pane];
  return places.map((place) => (place ? plain(place, 40) : null));
}

interface Placed {
  session: Session;
  places: (string | null)[];
}

/** Gives a `where` to the sessions that differ from another by their number alone. */
export function tellApart<View extends Placed>(views: readonly View[]): View[] {
  const listed = views.filter(({ session }) => session.state !== "exited" && !isFolded(session));
  const readsAs = ({ session }: View): string =>
    `${formatPlace({ ...session, number: 0 })} ${session.agent}`;
  const wheres = new Map<View, string | null>();
  for (const alike of Map.groupBy(listed, readsAs).values()) {
    const kind = alike.length > 1 ? mostTellingPlace(alike) : -1;
    if (kind >= 0) for (const view of alike) wheres.set(view, view.places[kind] ?? null);
  }
  return views.map((view) => {
    const where = wheres.get(view);
    return where ? { ...view, session: { ...view.session, where } } : view;
  });
}

/** The index of the kind of place in which most of them differ, or -1 if they differ in none. */
function mostTellingPlace(alike: readonly Placed[]): number {
  const varieties = (alike[0]?.places ?? []).map(
    (_, kind) => new Set(alike.map(({ places }) => places[kind])).size,
  );
  const most = Math.max(...varieties);
  return most > 1 ? varieties.indexOf(most) : -1;
}

function partsOf(path: string): string[] {
  return path.split(/[\\/]/).filter(Boolean);
}
