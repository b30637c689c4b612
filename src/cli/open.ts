import { openInBrowser } from "../board/open.ts";
import { ask } from "../http/client.ts";
import type { Command } from "./command.ts";

const open: Command = async ({ options }) => {
  const { url } = await ask<{ url: string }>("POST", "/v1/board");
  if (!options.print) {
    if (await openInBrowser(url)) return 0;
    console.error("No browser opened. This address works once, within two minutes:");
  }
  console.log(url);
  return 0;
};

export default open;
