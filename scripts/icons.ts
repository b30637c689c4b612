// Generates icons/: `bun scripts/icons.ts [FOLDER]`. Beckon itself reads only the two JSON files, which any build can carry.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { COLOURS, drawDot, drawIcon, drawLogo, ICONS } from "./icons/art.ts";
import { toArgb, toIco, toPng } from "./icons/canvas.ts";

const PANEL_SIZES = [16, 22, 24, 32, 48, 64];
/** The notification area at 100%, 125%, 150%, 200% and 300%. */
const WINDOWS_SIZES = [16, 20, 24, 32, 48];

const folder = process.argv[2] ?? join(import.meta.dirname, "../icons");
const save = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content);
const json = (value: object) =>
  `${JSON.stringify(value, null, 2).replace(/\[[^\]]*\]/g, (list) => `[${JSON.parse(list).join(", ")}]`)}\n`;
const table = <Name extends string>(names: Name[], make: (name: Name) => Buffer) =>
  Object.fromEntries(names.map((name) => [name, make(name).toString("base64")]));

mkdirSync(folder, { recursive: true });
save("beckon.png", toPng(256, drawLogo(256)));
for (const name of ICONS) save(`${name}.png`, toPng(64, drawIcon(name, 64)));
save(
  "pixmaps.json",
  json({
    sizes: PANEL_SIZES,
    icons: table(ICONS, (name) =>
      gzipSync(Buffer.concat(PANEL_SIZES.map((size) => toArgb(drawIcon(name, size)))), {
        level: 9,
      }),
    ),
    dots: table([...(Object.keys(COLOURS) as (keyof typeof COLOURS)[]), "none"], (dot) =>
      toPng(32, drawDot(dot, 32)),
    ),
    logo: toPng(96, drawLogo(96)).toString("base64"),
  }),
);
save(
  "images.json",
  json({
    // macOS shows 16 points, which is 32 pixels on its screens.
    png: table(ICONS, (name) => toPng(32, drawIcon(name, 32))),
    ico: table(ICONS, (name) =>
      toIco(WINDOWS_SIZES.map((size) => [size, toPng(size, drawIcon(name, size))])),
    ),
  }),
);
