// The entry of the script that is copied to a host.
import { messageOf } from "../system/errors.ts";
import { runFarEnd } from "./far-end.ts";

// Only the launcher's Bun is meant, not a program that the engine starts.
delete process.env.BUN_BE_BUN;
const [job = "", folder = ""] = process.argv.slice(2);
runFarEnd(job, folder).then(
  () => process.exit(0),
  (error) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
