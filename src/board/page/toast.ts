import { button, element, find } from "./dom.ts";

let timer: number | undefined;

/** A message at the foot of the page. One with a command stays until it is closed. */
export function toast(message: string, command: string | null = null): void {
  const box = find("#toast");
  const close = (): void => box.replaceChildren();
  clearTimeout(timer);
  box.replaceChildren(element("p", "", message));
  if (command === null) {
    timer = setTimeout(close, 3000 + message.length * 50);
    return;
  }
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(command);
    copy.textContent = "Copied";
  });
  box.append(element("div", "command", element("code", "", command), copy, button("Close", close)));
}
