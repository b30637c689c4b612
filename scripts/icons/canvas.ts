// Shapes as distance functions, painted with exact edge coverage, and the file formats around the pixels.
import { crc32, deflateSync } from "node:zlib";

export type Point = readonly [x: number, y: number];
/** How far a point is outside the shape, in pixels; negative inside. */
export type Shape = (x: number, y: number) => number;
/** A colour as 0xRRGGBB; null rubs out what lies below. */
export type Layer = readonly [shape: Shape, colour: number | null];

export const disc =
  ([cx, cy]: Point, radius: number): Shape =>
  (x, y) =>
    Math.hypot(x - cx, y - cy) - radius;

export const tile =
  (size: number, inset: number, radius: number): Shape =>
  (x, y) => {
    const past = (along: number) => Math.abs(along - size / 2) - (size / 2 - inset - radius);
    return Math.hypot(Math.max(past(x), 0), Math.max(past(y), 0)) - radius;
  };

export const stroke =
  (lines: Point[][], width: number): Shape =>
  (x, y) => {
    const distances = lines.flatMap((line) =>
      line.map((to, index) => toSegment([x, y], line[index - 1] ?? to, to)),
    );
    return Math.min(...distances) - width / 2;
  };

/** Points along an ellipse. Angles are in degrees, clockwise from three o'clock. */
export function arc([cx, cy]: Point, [rx, ry]: Point, from: number, to: number): Point[] {
  return Array.from({ length: 25 }, (_, step) => {
    const angle = ((from + ((to - from) * step) / 24) * Math.PI) / 180;
    return [cx + rx * Math.cos(angle), cy + ry * Math.sin(angle)];
  });
}

/** RGBA, not premultiplied. */
export function paint(size: number, layers: Layer[]): Buffer {
  const pixels = Buffer.alloc(size * size * 4);
  for (let index = 0; index < size * size; index++) {
    let mixed = [0, 0, 0, 0];
    for (const [shape, colour] of layers) {
      const cover = Math.min(
        1,
        Math.max(0, 0.5 - shape((index % size) + 0.5, Math.floor(index / size) + 0.5)),
      );
      const above =
        colour === null ? [0, 0, 0, 0] : [colour >> 16, (colour >> 8) & 255, colour & 255, 255];
      mixed = mixed.map((below, channel) => below * (1 - cover) + (above[channel] ?? 0) * cover);
    }
    const alpha = Math.round(mixed[3] ?? 0);
    if (alpha)
      pixels.set(
        [...mixed.slice(0, 3).map((value) => Math.round((value * 255) / (mixed[3] ?? 1))), alpha],
        index * 4,
      );
  }
  return pixels;
}

export function toArgb(rgba: Buffer): Buffer {
  return Buffer.from(rgba.map((_, index) => rgba[index % 4 ? index - 1 : index + 3] ?? 0));
}

export function toPng(size: number, rgba: Buffer): Buffer {
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([bigEndian(data.length), body, bigEndian(crc32(body))]);
  };
  const rows = Array.from({ length: size }, (_, y) => [
    Buffer.of(0),
    rgba.subarray(y * size * 4, (y + 1) * size * 4),
  ]);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([bigEndian(size), bigEndian(size), Buffer.of(8, 6, 0, 0, 0)])),
    chunk("IDAT", deflateSync(Buffer.concat(rows.flat()), { level: 9 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export function toIco(images: [size: number, png: Buffer][]): Buffer {
  let offset = 6 + 16 * images.length;
  const directory = images.map(([size, png]) => {
    const entry = Buffer.concat([
      Buffer.of(size, size, 0, 0, 1, 0, 32, 0),
      bigEndian(png.length).reverse(),
      bigEndian(offset).reverse(),
    ]);
    offset += png.length;
    return entry;
  });
  return Buffer.concat([
    Buffer.of(0, 0, 1, 0, images.length, 0),
    ...directory,
    ...images.map(([, png]) => png),
  ]);
}

function bigEndian(value: number): Buffer {
  return Buffer.of(value >>> 24, value >>> 16, value >>> 8, value);
}

function toSegment([x, y]: Point, [ax, ay]: Point, [bx, by]: Point): number {
  const [dx, dy] = [bx - ax, by - ay];
  const along = Math.min(
    1,
    Math.max(0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0),
  );
  return Math.hypot(x - ax - along * dx, y - ay - along * dy);
}
