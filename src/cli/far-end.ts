import { runFarEnd } from "../app/far-end.ts";
import type { Command } from "./command.ts";

const farEnd: Command = async ({ args: [job = "", folder = ""] }) => {
  await runFarEnd(job, folder);
  return 0;
};

export default farEnd;
