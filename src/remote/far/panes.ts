// The far end's half of focus and presence: from an agent's pane out to the ssh login that shows it.
import { placeOf } from "../../engine/place.ts";
import type { Row } from "../../sessions/row.ts";
import type { ProcessTable } from "../../system/processes.ts";
import { focus } from "../../terminals/focus.ts";
import { clientPlace, locate, MOST_NESTED } from "../../terminals/locate.ts";
import type { Place } from "../../terminals/place.ts";
import { Survey } from "../../terminals/survey.ts";
import { loginIn } from "../place.ts";
import type { Login, Selection } from "../protocol.ts";

export async function selectPane(row: Row | undefined, table: ProcessTable): Promise<Selection> {
  const place = row && placeOf(row);
  const reopen = row?.surroundings.reopen;
  const attachJob = reopen && !reopen.startsAgent ? reopen.command : null;
  if (!place) return { where: "", logins: [], attach: attachJob };
  const { where, attach } = await focus(place, table);
  // The laptop knows better what lies outside the login.
  const inner = where.replace(/(^|, in )a remote login.*/, "");
  const [logins = []] = await loginsShowing([place], table);
  return { where: inner, logins, attach: attach ?? attachJob };
}

/** For each place, the logins in which it has the keyboard. */
export function loginsShowing(
  places: readonly (Place | null)[],
  table: ProcessTable,
): Promise<Login[][]> {
  const survey = new Survey(table);
  return Promise.all(
    places.map((place) => (place ? outward(place, survey, 0).catch(() => []) : [])),
  );
}

async function outward(place: Place, survey: Survey, depth: number): Promise<Login[]> {
  const { multiplexer, clues, offDesktop, embedded } = await locate(place, survey);
  if (embedded || depth >= MOST_NESTED) return [];
  if (multiplexer) {
    const viewers = (await (await multiplexer.find(clues, survey))?.viewers()) ?? [];
    const each = viewers.map(async (pid) => {
      await survey.table.refresh(pid);
      return outward(clientPlace(pid, place), survey, depth + 1);
    });
    return (await Promise.all(each)).flat();
  }
  if (offDesktop !== "remote") return [];
  // The variable of an agent in a multiplexer is that of the login which started the server. Here
  // the process sits in the login itself.
  const told = clues.processes.map(
    ({ pid }) => survey.table.env(pid, ["SSH_CONNECTION"]).SSH_CONNECTION,
  );
  const login = loginIn(told.find(Boolean));
  return login ? [login] : [];
}
