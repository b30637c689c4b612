export interface Choice {
  label: string;
  choose(): void;
}

/** Makes a select work as a menu of actions: it holds no value, and a choice runs at once. */
export function offer(select: HTMLSelectElement, choices: readonly Choice[]): void {
  select.onchange = () => {
    const chosen = choices[select.selectedIndex - 1];
    select.selectedIndex = 0;
    chosen?.choose();
  };
  const labels = [select.title, ...choices.map(({ label }) => label)];
  // Replacing the options would close a menu that is open.
  if (labels.join() === [...select.options].map(({ text }) => text).join()) return;
  select.replaceChildren(...labels.map((label) => new Option(label)));
}
