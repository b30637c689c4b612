import { runFarEnd } from "../app/far-end.ts";
import { Upgrade } from "../app/upgrade.ts";
import type { Command } from "./command.ts";

const farEnd: Command = async ({ args: [job = "", folder = ""] }) => {
  const upgrade = new Upgrade();
  await runFarEnd(job, folder, () => upgrade.hasHappened());
  return 0;
};

export default farEnd;
