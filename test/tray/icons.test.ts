import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { ico } from "../../icons/images.json";
import { icons, sizes } from "../../icons/pixmaps.json";
import { COLOURS, drawIcon, ICONS } from "../../scripts/icons/art.ts";
import { toArgb } from "../../scripts/icons/canvas.ts";

it("ships the pixels that the script draws", () => {
  for (const name of ICONS) {
    const shipped = gunzipSync(Buffer.from(icons[name], "base64"));
    const drawn = Buffer.concat(sizes.map((size) => toArgb(drawIcon(name, size))));
    expect(shipped.length).toBe(drawn.length);
    // Rounding may differ between processors.
    expect(shipped.filter((byte, index) => Math.abs(byte - drawn[index]) > 1).length, name).toBe(0);
  }
});

it("draws every icon differently at the smallest size, and each count in solid white", () => {
  expect(new Set(ICONS.map((name) => drawIcon(name, 16).toString("hex"))).size).toBe(26);
  for (const name of ICONS.filter((name) => /^\d/.test(name))) {
    expect(
      drawIcon(name, 16)
        .toString("hex")
        .match(/.{8}/g)
        .filter((pixel) => pixel === "ffffffff").length,
      name,
    ).toBeGreaterThan(6);
  }
});

it.each(Object.entries(COLOURS))(
  "makes the colour for %s stand out on light and dark panels",
  (_, colour) => {
    const linear = (value) =>
      value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4;
    const light = (rgb) =>
      0.2126 * linear(rgb >> 16) +
      0.7152 * linear((rgb >> 8) & 255) +
      0.0722 * linear(rgb & 255) +
      0.05;
    expect(
      Math.min(light(0xffffff) / light(colour), light(colour) / light(0x303030)),
    ).toBeGreaterThan(3);
  },
);

it("packs an image of the stated size at each place in an ICO", async () => {
  const file = Buffer.from(ico["3"], "base64");
  expect(file.readUInt16LE(4)).toBe(5);
  for (let entry = 6; entry < 6 + 5 * 16; entry += 16) {
    const start = file.readUInt32LE(entry + 12);
    const image = new Bun.Image(file.subarray(start, start + file.readUInt32LE(entry + 8)));
    expect(await image.metadata()).toMatchObject({ width: file[entry], height: file[entry + 1] });
  }
});
