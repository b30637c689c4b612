import type { Plugin } from "../agents/agent-setup.ts";
import { helpersSource } from "../agents/plugins/helpers.ts";
import { openOutbox } from "../agents/plugins/outbox.ts";
import { FORWARDED_VARIABLES } from "../http/headers.ts";
import { SOCKET_FILE } from "../platform/paths.ts";

/** One self-contained JavaScript file, which goes on working when Beckon is moved or deleted. */
export function pluginSource(agent: string, { source }: Plugin, endpointPath: string): string {
  const outboxArguments = [agent, endpointPath, FORWARDED_VARIABLES, SOCKET_FILE]
    .map((value) => JSON.stringify(value))
    .join(", ");
  return `// Written by Beckon: it reports status and changes nothing. "beckon uninstall ${agent}" removes it.
const openOutbox = ${openOutbox};

const helpers = ${helpersSource()};

const plugin = ${source};

const outbox = openOutbox(${outboxArguments});

// "beckon doctor" sends its round trip through the outbox.
// A second export could stop the file from loading.
export default Object.assign(plugin(outbox, helpers), { outbox });
`;
}
