/** One pane or tab that a jump has taken out of view. */
export interface Undo {
  where: string;
  /** Whether it is in view again. */
  run(): Promise<boolean>;
}
