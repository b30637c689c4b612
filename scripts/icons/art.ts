// Beckon's pictures. Each size is drawn by itself, with strokes on whole pixels.
import type { IconName } from "../../src/tray/face.ts";
import type { Dot } from "../../src/tray/menu-entry.ts";
import { arc, disc, type Layer, type Point, paint, type Shape, stroke, tile } from "./canvas.ts";

/** Each has a contrast of at least 3 to 1 against both white and a dark panel. */
export const COLOURS: Record<Dot, number> = {
  attention: 0xe2451c,
  done: 0x1f9e55,
  working: 0x3589ee,
  quiet: 0x868d98,
};
const WHITE = 0xffffff;
const AMBER = 0xc77c00;

/** Centre lines in a box from 0 to 1. */
const SIX: Point[][] = [
  arc([0.5, 0.68], [0.5, 0.32], 0, 360),
  arc([0.72, 0.62], [0.72, 0.62], 172, 276),
];
const DIGITS: Record<string, Point[][]> = {
  1: [
    [
      [0.12, 0.2],
      [0.62, 0],
      [0.62, 1],
    ],
  ],
  2: [[...arc([0.5, 0.27], [0.48, 0.27], 190, 395), [0.02, 1], [1, 1]]],
  3: [
    [...arc([0.48, 0.24], [0.46, 0.24], 205, 450), [0.4, 0.48]],
    arc([0.48, 0.74], [0.52, 0.26], -90, 155),
  ],
  4: [
    [
      [0.8, 1],
      [0.8, 0],
      [0.72, 0],
      [-0.08, 0.74],
      [1.08, 0.74],
    ],
  ],
  5: [[[0.9, 0], [0.14, 0], ...arc([0.46, 0.69], [0.54, 0.31], -130, 148)]],
  6: SIX,
  7: [
    [
      [0, 0],
      [1, 0],
      [0.32, 1],
    ],
  ],
  8: [arc([0.5, 0.23], [0.44, 0.23], 0, 360), arc([0.5, 0.73], [0.5, 0.27], 0, 360)],
  9: SIX.map((line) => line.map(([x, y]) => [1 - x, 1 - y])),
};

const NUMBERS = [...Object.keys(DIGITS), "9-plus"];

export const ICONS = [
  "idle",
  "idle-done",
  "working",
  "working-done",
  "link-down",
  "link-down-done",
  ...NUMBERS,
  ...NUMBERS.map((number) => `unread-${number}`),
] as IconName[];

export function drawIcon(name: IconName, size: number): Buffer {
  if (/^\d/.test(name)) return paint(size, [badge(size), ...count(name, size, 1, WHITE)]);
  if (name.startsWith("unread-"))
    return paint(size, unreadCount(name.slice("unread-".length), size));
  const working = name.startsWith("working");
  const layers = name.startsWith("link-down")
    ? warning(size)
    : beacon(size, 1, working ? COLOURS.working : COLOURS.quiet, working ? 2 : 1);
  if (name.endsWith("done")) {
    const radius = Math.round(size * 0.18);
    const centre: Point = [size - radius, radius];
    layers.push([disc(centre, radius + size / 16), null], [disc(centre, radius), COLOURS.done]);
  }
  return paint(size, layers);
}

export function drawLogo(size: number): Buffer {
  return paint(size, [badge(size), ...beacon(size, 0.72, WHITE, 2)]);
}

/** The mark before a session in the menu. Shapes differ as well as colours. */
export function drawDot(dot: Dot | "none", size: number): Buffer {
  if (dot === "none") return paint(size, []);
  const centre: Point = [size / 2, size / 2];
  const solid: Layer = [disc(centre, size * (dot === "quiet" ? 0.16 : 0.31)), COLOURS[dot]];
  if (dot === "attention")
    return paint(size, [[tile(size, size * 0.1875, size * 0.16), COLOURS.attention]]);
  return paint(size, dot === "working" ? [solid, [disc(centre, size * 0.18), null]] : [solid]);
}

function badge(size: number): Layer {
  return [tile(size, Math.floor(size / 22), size * 0.26), COLOURS.attention];
}

/** A triangle with an exclamation mark. */
function warning(size: number): Layer[] {
  const at = (x: number, y: number): Point => [x * size, y * size];
  const corners = [at(0.5, 0.16), at(0.89, 0.83), at(0.11, 0.83), at(0.5, 0.16)];
  const weight = 2 * Math.round(size / 16);
  return [
    [stroke([corners], size * 0.2), AMBER],
    [disc(at(0.5, 0.6), size * 0.3), AMBER],
    [stroke([[at(0.5, 0.34), at(0.5, 0.56)]], weight), WHITE],
    [disc(at(0.5, 0.76), weight * 0.6), WHITE],
  ];
}

/** A hollow ring, which cannot be taken for the solid square of the count, in any colours. */
function unreadCount(name: string, size: number): Layer[] {
  const centre: Point = [size / 2, size / 2];
  return [
    [disc(centre, size / 2), COLOURS.done],
    [disc(centre, size / 2 - Math.max(1.25, size * 0.07)), null],
    ...count(name, size, 0.82, COLOURS.done),
  ];
}

function count(name: string, iconSize: number, scale: number, colour: number): Layer[] {
  const size = 2 * Math.round((iconSize * scale) / 2);
  const margin = (iconSize - size) / 2;
  const centred = (shape: Shape): Layer[] => [[(x, y) => shape(x - margin, y - margin), colour]];
  const many = name === "9-plus";
  const weight = Math.max(2, Math.round(iconSize * (many ? 0.1 : 0.125))) * scale;
  // Even, like every size, so that the outer edges fall between pixels.
  const even = (share: number) => 2 * Math.round((size * share) / 2);
  const [width, height] = many ? [even(0.38), even(0.58)] : [even(0.44), even(0.63)];
  const [left, top] = [many ? Math.round(size * 0.12) : (size - width) / 2, (size - height) / 2];
  const fit = ([x, y]: Point): Point => [
    left + weight / 2 + x * (width - weight),
    top + weight / 2 + y * (height - weight),
  ];
  const snap = (value: number) => Math.round(value - weight / 2) + weight / 2;
  const lines = (DIGITS[name.charAt(0)] ?? []).map((line) => line.map(fit));
  // These two are all straight strokes, which blur unless they lie on the grid.
  const digit = "14".includes(name)
    ? lines.map((line) => line.map(([x, y]): Point => [snap(x), snap(y)]))
    : lines;
  if (!many) return centred(stroke(digit, weight));
  const [x, y, arm] = [snap(size * 0.735), snap(size / 2), Math.round(size * 0.1)];
  const plus: Point[][] = [
    [
      [x - arm, y],
      [x + arm, y],
    ],
    [
      [x, y - arm],
      [x, y + arm],
    ],
  ];
  return centred(stroke([...digit, ...plus], weight));
}

/** A point that sends waves to both sides. */
function beacon(size: number, scale: number, colour: number, waves: 1 | 2): Layer[] {
  const centre: Point = [size / 2, size / 2];
  const unit = size * scale;
  const weight = Math.max(1.5, unit * (waves === 1 ? 0.11 : 0.09));
  const radii = waves === 1 ? [unit * 0.36] : [unit * 0.275, unit * 0.5 - weight / 2];
  const sides = radii.flatMap((radius) =>
    [0, 180].map((side) => arc(centre, [radius, radius], side - 48, side + 48)),
  );
  return [
    [disc(centre, unit * (waves === 1 ? 0.17 : 0.125)), colour],
    [stroke(sides, weight), colour],
  ];
}
