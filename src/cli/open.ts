import type { CodeLimits } from "../board/access.ts";
import { openBoard } from "../board/open.ts";
import { ask } from "../http/client.ts";
import type { Command } from "./command.ts";

const open: Command = async ({ options }) => {
  if (!options.print) {
    if (await openBoard(newAddress)) return 0;
    console.error("No browser opened. This address works once, within two minutes:");
  }
  console.log(await newAddress({}));
  return 0;
};

async function newAddress({ ownUserOnly = false }: CodeLimits): Promise<string> {
  return (await ask<{ url: string }>("POST", `/v1/board?ownUserOnly=${ownUserOnly}`)).url;
}

export default open;
