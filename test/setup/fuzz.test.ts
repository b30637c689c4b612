import * as fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, it } from "vitest";
import { fillOutline, outlineOf } from "../../src/setup/outline.ts";
import { entriesIn, planInstall, planUninstall } from "../../src/setup/plan.ts";
import { decodeText } from "../../src/system/encoding.ts";
import { Failure } from "../../src/system/errors.ts";
import { setupOf, TARGET } from "./support.ts";

const RUNS = {
  seed: Number(process.env.BECKON_TEST_SEED ?? 20261225),
  numRuns: Number(process.env.BECKON_TEST_RUNS ?? 200),
};
const word = fc.string({ unit: "grapheme", maxLength: 6 });
const gap = fc
  .array(fc.constantFrom("", " ", "\t", "\n", "\r\n", "\n  ", "// a, ] }\n", "/* , */"), {
    maxLength: 3,
  })
  .map((parts) => parts.join(""));
const spaced = (item) => fc.tuple(gap, item, gap).map((parts) => parts.join(""));
const listed = ([open, close], items) =>
  fc
    .tuple(items, fc.boolean(), gap)
    .map(
      ([all, comma, end]) =>
        `${open}${all.join(",")}${comma && all.length > 0 ? "," : ""}${end}${close}`,
    );
const pair = (key, value) =>
  spaced(fc.tuple(gap, value).map(([space, text]) => `${JSON.stringify(key)}:${space}${text}`));
const object = (members, minLength) =>
  listed(
    "{}",
    fc
      .shuffledSubarray(Object.entries(members), { minLength })
      .chain((chosen) => fc.tuple(...chosen.map(([key, value]) => pair(key, value)))),
  );

const json = (value) => value.map((made) => JSON.stringify(made));
const handler = json(word.map((command) => ({ hooks: [{ type: "command", command }] })));
// Whether an empty list was the user's is known only from install's receipt, so here none is empty.
const list = listed("[]", fc.array(spaced(handler), { minLength: 1, maxLength: 2 }));
const table = object({ Stop: list, stop: list, SessionStart: list, Other: list }, 1);
const statusLine = object(
  { type: fc.constant('"command"'), command: json(word.map((text) => `echo ${text}`)) },
  2,
);
const jsonText = spaced(
  object(
    {
      hooks: table,
      beckon: table,
      statusLine,
      env: json(fc.jsonValue({ maxDepth: 2 })),
      model: json(word),
    },
    1,
  ),
);

const tomlText = fc
  .tuple(
    fc.shuffledSubarray([
      "# note",
      "",
      "[a]\nb = 1",
      "[[hooks]]\nevent = 'Stop'\ncommand = 'x'",
      "[c]\nd = '''\n[[hooks]]\ne = 1\n'''",
      "[e] # 東京",
    ]),
    fc.constantFrom("", "\n", "\n\n"),
    fc.constantFrom("\n", "\r\n"),
  )
  .map(([parts, end, eol]) => (parts.join("\n") + end).replaceAll("\n", eol));

const saved = (text) =>
  fc
    .tuple(text, fc.constantFrom(["", "utf8"], ["\ufeff", "utf8"], ["\ufeff", "utf16le"]))
    .map(([body, [mark, encoding]]) => Buffer.from(mark + body, encoding));
const target = fc
  .record({ folder: word, statusLine: fc.boolean() })
  .map(({ folder, statusLine }) => ({
    ...TARGET,
    hook: `/a/${folder}/beckon/hook`,
    statusLine,
    hooksOnly: true,
  }));
const jsonAgent = fc.constantFrom("claude", "codex", "antigravity").map(setupOf);

function roundTrip(setup, bytes, where) {
  const installed = planInstall(setup, bytes, where);
  expect(
    entriesIn(setup, installed, "linux")
      .map(({ event }) => event)
      .sort(),
  ).toEqual(setup.hooks.events.toSorted());
  expect(planInstall(setup, installed, where).equals(installed)).toBe(true);
  return planUninstall(setup, installed, "linux");
}

it("gives back the bytes of any JSON settings", async () => {
  await fc.assert(
    fc.property(jsonAgent, saved(jsonText), target, (setup, bytes, where) => {
      expect(roundTrip(setup, bytes, where).toString("latin1")).toBe(bytes.toString("latin1"));
    }),
    RUNS,
  );
});

it("gives back empty lists and tables too, from the outline alone", async () => {
  const empty = (brackets) => listed(brackets, fc.constant([]));
  const mayBeEmpty = fc.oneof(list, empty("[]"));
  const sparse = object({ Stop: mayBeEmpty, stop: mayBeEmpty, Other: mayBeEmpty }, 0);
  const settings = object({ hooks: sparse, beckon: sparse, statusLine, _: json(word) }, 0);
  const agent = fc.constantFrom("claude", "cursor", "antigravity").map(setupOf);
  await fc.assert(
    fc.property(agent, saved(fc.oneof(gap, spaced(settings))), target, (setup, bytes, where) => {
      const restored = fillOutline(outlineOf(bytes), roundTrip(setup, bytes, where));
      expect(restored.toString("latin1")).toBe(bytes.toString("latin1"));
    }),
    RUNS,
  );
});

it("gives back the bytes of any TOML settings", async () => {
  await fc.assert(
    fc.property(saved(tomlText), target, (bytes, where) => {
      expect(roundTrip(setupOf("kimi"), bytes, where).toString("latin1")).toBe(
        bytes.toString("latin1"),
      );
      expect(
        parseToml(decodeText(planInstall(setupOf("kimi"), bytes, where))).hooks.length,
      ).toBeGreaterThanOrEqual(9);
    }),
    RUNS,
  );
});

it("leaves strict JSON strict, and the user's values as they were after a reformatting", async () => {
  await fc.assert(
    fc.property(jsonAgent, jsonText, target, fc.nat(4), (setup, text, where, indent) => {
      const settings = JSON.parse(JSON.stringify(parseJsonc(text)));
      const installed = JSON.parse(
        planInstall(setup, Buffer.from(JSON.stringify(settings, null, indent)), where).toString(),
      );
      const reformatted = Buffer.from(JSON.stringify(installed, null, 4 - indent));
      expect(JSON.parse(planUninstall(setup, reformatted, "linux").toString())).toEqual(settings);
    }),
    RUNS,
  );
});

it("either refuses damaged settings or installs into them whole", async () => {
  const damaged = fc
    .tuple(
      saved(fc.oneof(jsonText, tomlText)),
      fc.nat(),
      fc.nat(3),
      fc.uint8Array({ maxLength: 2 }),
    )
    .map(([bytes, at, cut, noise]) => {
      const place = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, place), noise, bytes.subarray(place + cut)]);
    });
  await fc.assert(
    fc.property(
      fc.constantFrom("claude", "cursor", "kimi").map(setupOf),
      damaged,
      (setup, bytes) => {
        try {
          planInstall(setup, bytes, TARGET);
        } catch (error) {
          expect(error).toBeInstanceOf(Failure);
          return;
        }
        expect(
          entriesIn(setup, roundTrip(setup, bytes, { ...TARGET, hooksOnly: true }), "linux"),
        ).toEqual([]);
      },
    ),
    RUNS,
  );
});
