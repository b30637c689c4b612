/** An element that index.html is known to hold. */
export function find<T extends HTMLElement = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): T {
  const found = within.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

/** A string among the children becomes text, never markup. */
export function element(
  tag: string,
  className: string,
  ...children: (Node | string)[]
): HTMLElement {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a screen reader does not repeat it. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Leaves children that read the same alone, so that a tooltip or a click on them is not lost. */
export function setChildren(target: HTMLElement, children: readonly HTMLElement[]): void {
  const text = children.map(({ textContent }) => textContent).join("");
  if (target.textContent !== text) target.replaceChildren(...children);
}

export function button(label: string, onClick: () => void): HTMLElement {
  const made = element("button", "", label);
  made.addEventListener("click", onClick);
  return made;
}
