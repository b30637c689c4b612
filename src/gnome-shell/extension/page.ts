// The Shell's own submenus cannot be nested, so the menu shows one level at a time: a page.
import type { MenuItem } from "../protocol.ts";

export interface Line extends MenuItem {
  /** Set where a click turns to another page: the ids of the submenus that lead to it. */
  opens?: string[];
  /** The first line of a submenu's page, which leads to the page above. */
  isBack?: boolean;
}

/** The lines of the submenu at `path`. If that submenu has gone, those of the nearest above it. */
export function pageOf(menu: MenuItem[], path: readonly string[]): Line[] {
  const opened: string[] = [];
  let items = menu;
  let heading: Line[] = [];
  for (const id of path) {
    const submenu = items.find((item) => item.id === id);
    if (!submenu?.children) break;
    heading = [
      {
        id: `back from ${id}`,
        label: submenu.label,
        enabled: true,
        isBack: true,
        opens: [...opened],
      },
      { id: "below back", label: "", enabled: false },
    ];
    opened.push(id);
    items = submenu.children;
  }
  const lines = items.map((item) =>
    item.children ? { ...item, opens: [...opened, item.id] } : item,
  );
  return [...heading, ...lines];
}
