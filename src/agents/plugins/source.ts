import { FORWARDED_VARIABLES } from "../../http/headers.ts";
import { ampPlugin } from "../amp/plugin.ts";
import { opencodePlugin } from "../opencode/plugin.ts";
import { piPlugin } from "../pi/plugin.ts";
import { safeArguments } from "../safe-arguments.ts";
import { openOutbox } from "./outbox.ts";

const PLUGINS = { opencode: opencodePlugin, pi: piPlugin, amp: ampPlugin };

/** One self-contained JavaScript file, which goes on working when Beckon is moved or deleted. */
export function pluginSource(agent: keyof typeof PLUGINS, endpointPath: string): string {
  const outboxArguments = [agent, endpointPath, FORWARDED_VARIABLES]
    .map((value) => JSON.stringify(value))
    .join(", ");
  return `// Written by Beckon: it reports status and changes nothing. "beckon uninstall ${agent}" removes it.
const openOutbox = ${openOutbox};

const safeArguments = ${safeArguments};

const plugin = ${PLUGINS[agent]};

const outbox = openOutbox(${outboxArguments});

// "beckon doctor" sends its round trip through the outbox. opencode loads no file with a second export.
export default Object.assign(plugin(outbox, safeArguments), { outbox });
`;
}
