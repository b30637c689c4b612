import { getColumns, getRows, isCancel, Prompt } from "@clack/core";
import { NotRunning } from "../../http/client.ts";
import type { Session, Snapshot } from "../../sessions/session.ts";
import { snapshots } from "../follow.ts";
import { choicesOf } from "./choices.ts";
import { draw, type Frame } from "./frame.ts";
import { previewOf } from "./preview.ts";

const ENTER_FULL_SCREEN = "\x1b[?1049h\x1b[H";
const LEAVE_FULL_SCREEN = "\x1b[?1049l";
const PREVIEW_EVERY_MS = 1000;
const STEPS: Partial<Record<string, number>> = { up: -1, down: 1, "ctrl-p": -1, "ctrl-n": 1 };

/** Lets the user choose from the live list. Undefined if they leave without a choice. */
export async function pickInTerminal(first: Snapshot): Promise<Session | undefined> {
  const { stdout } = process;
  const frame: Frame = {
    snapshot: first,
    typed: "",
    choices: [],
    selected: undefined,
    preview: [],
  };
  const closing = new AbortController();
  const prompt = new Prompt({
    signal: closing.signal,
    render: () => draw(frame, getColumns(stdout), getRows(stdout)),
  });
  // Apart from keys, only a change of size makes the library draw again.
  const redraw = () => stdout.emit("resize");

  function select(session: Session | undefined): void {
    const isOther = session?.id !== frame.selected?.id;
    frame.selected = session;
    if (!isOther) return;
    frame.preview = [];
    void refreshPreview();
  }

  /** The selection stays on its session when the order changes, so that Enter does not miss. */
  function refreshList(keptId?: string): void {
    frame.choices = choicesOf(frame.snapshot, frame.typed);
    select(frame.choices.find(({ id }) => id === keptId) ?? frame.choices[0]);
  }

  async function refreshPreview(): Promise<void> {
    const session = frame.selected;
    const preview = session ? await previewOf(session) : [];
    if (session?.id === frame.selected?.id) frame.preview = preview;
    redraw();
  }

  async function followWatcher(): Promise<void> {
    for await (const snapshot of snapshots(closing.signal)) {
      frame.snapshot = snapshot;
      refreshList(frame.selected?.id);
      redraw();
    }
  }

  prompt.on("userInput", (typed) => {
    if (typed === frame.typed) return;
    frame.typed = typed;
    refreshList();
  });
  prompt.on("key", (_, { name = "", ctrl }) => {
    const step = STEPS[ctrl ? `ctrl-${name}` : name];
    const { choices, selected } = frame;
    if (step && selected) select(choices.at((choices.indexOf(selected) + step) % choices.length));
  });

  refreshList();
  const timer = setInterval(refreshPreview, PREVIEW_EVERY_MS);
  const watcherEnded = followWatcher()
    .catch(() => {})
    .then(() => Promise.reject(new NotRunning()));
  stdout.write(ENTER_FULL_SCREEN);
  try {
    return isCancel(await Promise.race([prompt.prompt(), watcherEnded]))
      ? undefined
      : frame.selected;
  } finally {
    clearInterval(timer);
    closing.abort();
    stdout.write(LEAVE_FULL_SCREEN);
  }
}
