// What Beckon and its menu-bar process tell each other, as one JSON value a line.
import type { Dot } from "../menu-entry.ts";
import type { MenuCommand } from "../view.ts";

/** The first argument that makes Beckon's program the menu-bar process. */
export const MENU_BAR_ARGUMENT = "--menu-bar-process";

export interface ItemFace {
  /** A PNG in base64. Only its shape is drawn, in the colour of the menu bar's text. */
  picture: string;
  title: string;
  tooltip: string;
}

export interface Line {
  key: string;
  /** Empty for a separator. */
  label: string;
  enabled: boolean;
  checked: boolean;
  dot?: Dot;
  command?: MenuCommand;
  children?: Line[];
}

export interface CarbonKey {
  code: number;
  modifiers: number;
}

export interface Update {
  /** Null gives the global key back. */
  key?: CarbonKey | null;
  face?: ItemFace;
  menu?: Line[];
}

/** "ready" follows the first update, so it shows that the run loop reads its input. */
export type Report =
  | { type: "ready" }
  | { type: "clicked"; command: MenuCommand }
  | { type: "key-pressed" }
  | { type: "key-answered"; status: number }
  | { type: "front-changed" }
  | { type: "covered"; isCovered: boolean };
