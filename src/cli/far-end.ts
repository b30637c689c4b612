import { runHostJob } from "../app/host-job.ts";
import { Upgrade } from "../app/upgrade.ts";
import type { Command } from "./command.ts";

const farEnd: Command = async ({ args: [job = "", folder = ""] }) => {
  const upgrade = new Upgrade();
  await runHostJob(job, folder, () => upgrade.hasHappened());
  return 0;
};

export default farEnd;
