/** How one part is doing, as `doctor` shows it. A fault comes with its remedy. */
export interface Health {
  part: string;
  ok: boolean;
  /** Nothing is wrong, but it was not seen to work either: it is off, absent or not yet tried. */
  unproven?: boolean;
  detail: string;
  remedy?: string;
}
