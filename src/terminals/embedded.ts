// An agent in a terminal that another program in the pane provides. That program may hide it.
import type { ProcessInfo } from "../system/processes.ts";
import { run } from "../system/run.ts";
import type { PaneClues } from "./layers.ts";
import type { Probe } from "./probe.ts";
import { programOf } from "./programs.ts";
import { embeddings } from "./wrappers.ts";

/** Goes to the window that shows the job's buffer, or opens one in a new tab. */
const SHOW_JOB = `(function(pid)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.fn.getbufvar(buffer, [[terminal_job_pid]]) == pid then
      local window = vim.fn.win_findbuf(buffer)[1]
      if window then vim.fn.win_gotoid(window) else vim.cmd([[tab sbuffer ]] .. buffer) end
      return vim.api.nvim_get_current_buf() == buffer and [[shown]] or [[hidden]]
    end
  end
end)(_A)`.replaceAll(/\s+/g, " ");

/** Brings the agent's terminal into view in its pane. Gives the program that may still hide it. */
export async function uncover({ processes }: PaneClues, probe: Probe): Promise<string | null> {
  for (const { job, provider } of await embeddings(processes)) {
    const shown = provider.name === "nvim" && (await showInNeovim(job, provider, probe));
    if (!shown) return provider.name;
  }
  return null;
}

async function showInNeovim(
  job: ProcessInfo,
  nvim: ProcessInfo,
  { table }: Probe,
): Promise<boolean> {
  const { NVIM } = table.env(job.pid, ["NVIM"]);
  if (!NVIM) return false;
  const expression = `luaeval('${SHOW_JOB}', ${job.pid})`;
  const client = [programOf(nvim, "nvim"), "--clean", "--headless", "--server", NVIM];
  const { stdout, stderr } = await run([...client, "--remote-expr", expression]);
  // Before 0.9 the answer goes to stderr.
  return (stdout + stderr).trim() === "shown";
}
