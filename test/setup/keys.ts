import * as fs from "node:fs";
import { join } from "node:path";

export const KEY = "sk-made-up-0123456789abcdef";

/** The files below a folder that hold the key: as it is, in hex, in UTF-16 or in base64. */
export function filesWithKey(folder) {
  const forms = [KEY, Buffer.from(KEY).toString("hex"), [...KEY].join("\0")];
  for (const skip of [0, 1, 2]) forms.push(btoa(KEY.slice(skip)).slice(0, 24));
  return filesBelow(folder).filter((path) => {
    const text = fs.readFileSync(path, "latin1");
    return forms.some((form) => text.includes(form));
  });
}

/** Under Wine, a recursive `readdirSync` stops at the second level. */
function filesBelow(folder) {
  return fs.readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = fs.statSync(path);
    if (stats.isDirectory()) return filesBelow(path);
    return stats.isFile() ? [path] : [];
  });
}
