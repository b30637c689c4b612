import { ampPlugin } from "../agents/amp/plugin.ts";
import { opencodePlugin } from "../agents/opencode/plugin.ts";
import { piPlugin } from "../agents/pi/plugin.ts";
import { openOutbox } from "../agents/plugins/outbox.ts";
import { safeArguments } from "../agents/safe-arguments.ts";
import { FORWARDED_VARIABLES } from "../http/headers.ts";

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
