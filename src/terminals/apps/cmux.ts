import type { Terminal } from "../layers.ts";
import { openLink } from "../programs.ts";

/** Anything else could change the link's meaning. */
const ID = /^\w[\w-]*$/;

/** Its socket refuses each process that it has not started, so a link is the way in. */
export const cmux: Terminal = {
  name: "cmux",
  process: /^cmux$/,
  app: /^com\.cmuxterm\.app/,
  claims: (env) => Boolean(env.CMUX_SURFACE_ID),
  async find({ env: { CMUX_WORKSPACE_ID: workspace = "", CMUX_SURFACE_ID: surface = "" } }) {
    if (!ID.test(workspace) || !ID.test(surface)) return null;
    const link = `cmux://workspace/${workspace}/surface/${surface}`;
    return { title: null, focused: null, select: () => openLink(link) };
  },
};
