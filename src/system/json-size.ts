/** A list of small values takes a hundred times its text in memory, once parsed and checked. */
export const MAX_JSON_VALUES = 200_000;

/** Counts the commas that stand outside of strings. */
export function holdsTooManyValues(json: string): boolean {
  if (json.length <= MAX_JSON_VALUES) return false;
  let commas = 0;
  const marks = /[",]/g;
  for (let mark = marks.exec(json); mark && commas < MAX_JSON_VALUES; mark = marks.exec(json)) {
    if (mark[0] === ",") commas++;
    else marks.lastIndex = endOfString(json, mark.index);
  }
  return commas >= MAX_JSON_VALUES;
}

/** The position behind the string that opens at `start`. */
function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return json.length;
}
