/** How one part is doing, as `doctor` shows it. A fault comes with its remedy. */
export interface Health {
  part: string;
  ok: boolean;
  detail: string;
  remedy?: string;
}
