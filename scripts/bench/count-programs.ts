// Preloaded into the measured Beckon: adds one byte to a file for each program that it starts.
import { appendFileSync } from "node:fs";

const counter = process.env.BENCH_PROGRAM_COUNTER ?? "";
for (const name of ["spawn", "spawnSync"] as const) {
  Bun[name] = new Proxy(Bun[name], {
    apply(start, self, args) {
      appendFileSync(counter, ".");
      return Reflect.apply(start, self, args);
    },
  }) as never;
}
