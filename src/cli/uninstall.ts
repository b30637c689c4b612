import { SETUPS } from "../agents/catalog.ts";
import { uninstallChange } from "../setup/changes.ts";
import { namedAgents } from "../setup/detect.ts";
import { loginExists, loginPlace, setLogin } from "../setup/login.ts";
import { profileFolders } from "../setup/profiles.ts";
import { Review, say } from "../setup/review.ts";
import type { Command } from "./command.ts";

const uninstall: Command = async ({ args, options }) => {
  const review = new Review(options);
  for (const setup of args.length > 0 ? namedAgents(args) : SETUPS) {
    for (const folder of profileFolders(setup.agent))
      review.add(setup, folder, () => uninstallChange(setup, folder));
  }
  const login = args.length === 0 && (await loginExists());
  if (login) review.also(`Remove the login item: ${loginPlace()}`, () => setLogin(false));
  if (!login && review.edits === 0 && review.exitCode === 0) say("There is nothing to remove.");
  await review.carryOut();
  return review.exitCode;
};

export default uninstall;
