import type { Fact } from "../sessions/signal.ts";
import type { EngineParts } from "./parts.ts";

/** Gives a row to each process of the last search that the `programs` setting names. */
export function listPrograms(
  { world, roster, processes, intake }: EngineParts,
  names: readonly string[],
): void {
  for (const { process, name } of processes.named(names)) {
    if (roster.withProcess(null, process)) continue;
    const subject = { agent: "custom", host: null, conversation: null, process };
    const facts: Fact[] = [{ kind: "found" }, { kind: "placed", surroundings: { alias: name } }];
    intake.emit(subject, { at: world.now(), source: "process" }, facts);
  }
}
