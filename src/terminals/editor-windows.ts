// The editors' windows whose extension is connected to the watcher.
import type { Health } from "../system/health.ts";
import type { Question, Report, Request } from "../vscode/protocol.ts";
import { markChanged } from "./changes.ts";

/** A busy editor has taken a second. */
const ANSWER_MS = 3000;
/** The question costs the editor 10 to 50 ms, and no event tells when its answer changes. */
const MAX_KEYBOARD_AGE_MS = 3000;

export class EditorWindow {
  /** Undefined until its first report. */
  report: Report | undefined;
  private readonly waiting = new Map<number, (yes: boolean | null) => void>();
  private questions = 0;
  private isClosed = false;
  private keyboard: { answer: Promise<boolean | null>; at: number } | undefined;

  constructor(private readonly send: (request: Request) => void) {}

  /** Null if the window does not answer. With any other answer, `report` is up to date. */
  ask(question: Question): Promise<boolean | null> {
    if (this.isClosed) return Promise.resolve(null);
    const id = ++this.questions;
    const { promise, resolve } = Promise.withResolvers<boolean | null>();
    const timer = setTimeout(resolve, ANSWER_MS, null);
    if (question.do !== "report") this.keyboard = undefined;
    this.waiting.set(id, resolve);
    this.send({ ...question, id });
    return promise.finally(() => {
      clearTimeout(timer);
      this.waiting.delete(id);
    });
  }

  terminalHasKeyboard(maxAgeMs: number): Promise<boolean | null> {
    const at = performance.now();
    const isFresh = at - (this.keyboard?.at ?? 0) < Math.min(maxAgeMs, MAX_KEYBOARD_AGE_MS);
    if (!this.keyboard || !isFresh)
      this.keyboard = { answer: this.ask({ do: "check-keyboard" }), at };
    return this.keyboard.answer;
  }

  take(report: Report): void {
    this.report = report;
    if (report.answer) this.waiting.get(report.answer.id)?.(report.answer.yes);
    else {
      this.keyboard = undefined;
      markChanged();
    }
  }

  close(): void {
    this.isClosed = true;
    for (const settle of this.waiting.values()) settle(null);
  }
}

/** By the id that each has given itself. */
export const editorWindows = new Map<string, EditorWindow>();

export function editorWindowsHealth(): Health[] {
  const { size } = editorWindows;
  const detail = `${size} ${size === 1 ? "window is" : "windows are"} connected`;
  return size > 0 ? [{ part: "editors", ok: true, detail }] : [];
}
