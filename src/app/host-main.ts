// The entry of the script that is copied to a host.
import { messageOf } from "../system/errors.ts";
import { runHostJob } from "./host-job.ts";

// Only the launcher's Bun is meant, not a program that the engine starts.
delete process.env.BUN_BE_BUN;
const [job = "", folder = ""] = process.argv.slice(2);
runHostJob(job, folder).then(
  () => process.exit(0),
  (error) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
