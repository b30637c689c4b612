// Programs in a pane that run another on a terminal device of their own. A wrapper passes that
// terminal through whole and changes nothing. Any other program embeds it, and may hide it.
import type { ProcessInfo } from "../system/processes.ts";
import { stty } from "../watch/terminal-mode.ts";

/** Completion tools take the shell's name, as in "zsh (qterm)", which the kernel may cut short. */
const WRAPPER = /^(script|sudo|su|doas|asciinema|expect|unbuffer|rlwrap|luit)$|^\w+ \(/;
/** An editor's hidden terminal can have any size. */
const EDITOR = /^(n?vim?|emacs)\b/;

export interface Embedding {
  provider: ProcessInfo;
  /** The first process on the terminal that it provides. */
  job: ProcessInfo;
}

/** The embedded terminals along a pane's processes, both nearest first. */
export async function embeddings(processes: readonly ProcessInfo[]): Promise<Embedding[]> {
  const found: Embedding[] = [];
  for (const [index, job] of processes.entries()) {
    const provider = processes[index + 1];
    const outer = processes.slice(index + 1).find(({ tty }) => tty)?.tty;
    if (!provider || !job.tty || !outer || outer === job.tty) continue;
    if (WRAPPER.test(provider.name)) continue;
    if (EDITOR.test(provider.name) || !(await fills(job.tty, outer))) found.push({ provider, job });
  }
  return found;
}

/** A program that shows anything of its own leaves the inner terminal less room. */
async function fills(inner: string, outer: string): Promise<boolean> {
  const size = await stty(inner, "size");
  return /^[1-9]/.test(size) && size === (await stty(outer, "size"));
}
