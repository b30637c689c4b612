// Measures each figure beside its baseline, on Linux: `bun run bench [NAME...]`. All traffic stays on loopback.
import { cpus, totalmem } from "node:os";
import { burst, history } from "./backlog.ts";
import { hook, next, status } from "./commands.ts";
import { icon, idle } from "./desktop.ts";
import { cleanUp, type Figure } from "./harness.ts";
import { jump } from "./jump.ts";
import { scaling, soak, throughput } from "./load.ts";
import { remote } from "./remote.ts";
import { startup } from "./startup.ts";
import { calls } from "./tool-calls.ts";
import { inWayland } from "./wayland.ts";
import { workingDay } from "./working-day.ts";

const MEASUREMENTS: Record<string, () => Promise<Figure[]>> = {
  calls,
  hook,
  icon,
  throughput,
  idle,
  day: workingDay,
  jump,
  gnome: () => inWayland("gnome"),
  plasma: () => inWayland("plasma"),
  sway: () => inWayland("sway"),
  startup,
  scaling,
  soak,
  history,
  burst,
  next,
  status,
  remote,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASUREMENTS);
if (names.some((name) => !Object.hasOwn(MEASUREMENTS, name))) {
  console.error(`The measurements are ${Object.keys(MEASUREMENTS).join(", ")}.`);
  process.exit(2);
}

console.log(
  `Bun ${Bun.version}, ${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB\n`,
);
console.log("| Figure | Beckon | Baseline | Ratio | Target | Holds |\n|---|---|---|---|---|---|");
let allHold = true;
for (const name of names) {
  for (const figure of (await MEASUREMENTS[name]?.().finally(cleanUp)) ?? []) {
    const { line, holds } = rowOf(figure);
    console.log(line);
    allHold &&= holds;
  }
}
process.exit(allHold ? 0 : 1);

function rowOf({ name, unit, value, baseline, most, least, plus }: Figure): {
  line: string;
  holds: boolean;
} {
  const amount = (number: number): string =>
    `${Number(number.toPrecision(3)).toLocaleString("en")} ${unit}`.replace(/ (?=[/%]|$)/, "");
  const judged = baseline === undefined ? value : plus ? value - baseline : value / baseline;
  const show = (number: number): string =>
    baseline === undefined
      ? amount(number)
      : plus
        ? `+${amount(number)}`
        : `${Number(number.toFixed(2))}×`;
  const holds = judged <= (most ?? judged) && judged >= (least ?? judged);
  const target =
    most !== undefined
      ? `at most ${show(most)}`
      : least !== undefined
        ? `at least ${show(least)}`
        : "";
  const cells = [
    name,
    amount(value),
    ...(baseline === undefined ? ["", ""] : [amount(baseline), show(judged)]),
    target,
    target && (holds ? "yes" : "**no**"),
  ];
  return { line: `| ${cells.join(" | ")} |`, holds };
}
