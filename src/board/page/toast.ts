import { button, element, find } from "./dom.ts";

const UNDO_MS = 60_000;
const box = find("#toast");
let timer: number | undefined;

/** A message at the foot of the page. One with a command stays until it is closed. */
export function toast(message: string, command?: string): void {
  closeToast();
  box.append(element("p", "", message));
  if (command === undefined) {
    timer = setTimeout(closeToast, 3000 + message.length * 50);
    return;
  }
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(command);
    copy.textContent = "Copied";
  });
  box.append(element("div", "line", element("code", "", command), copy, closeButton()));
}

/** Says what was done, and offers to take it back. */
export function offerUndo(message: string, undo: () => void): void {
  closeToast();
  const undoButton = button("Undo", () => {
    closeToast();
    undo();
  });
  undoButton.ariaKeyShortcuts = "z";
  box.append(element("div", "line", element("p", "", message), undoButton, closeButton()));
  timer = setTimeout(closeToast, UNDO_MS);
}

export function closeToast(): void {
  clearTimeout(timer);
  box.replaceChildren();
}

const closeButton = (): HTMLElement => button("Close", closeToast);
