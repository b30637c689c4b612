/** Something beside the hooks that `install` offers in its list, and `uninstall` takes away. */
export interface Extra {
  /** A few words for the checklist. */
  label: string;
  /** Where it is written. */
  place: string;
  /** The parts in `doctor` that may fail until the user has done what `install` leaves to them. */
  serves?: readonly string[];
  /** Whether this desktop has a use for it. Left out where every desktop has. */
  applies?(): boolean;
  /** "outdated" is there, but not as `install` would write it. */
  state(): Promise<"absent" | "outdated" | "installed">;
  /** Resolves to what the user still has to do, if anything. */
  install(): Promise<string | undefined>;
  /** What the user has to do before an installed one works. */
  lacks?(): Promise<string | undefined>;
  remove(): Promise<void>;
}
