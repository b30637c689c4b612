export interface Option {
  type: "boolean" | "string";
  about: string;
  /** The word for its value in the help, such as "DURATION". */
  value?: string;
  /** With it, the command needs no arguments. */
  replacesArgs?: boolean;
  choices?: readonly string[];
}

/** What help, completions and the parser know of a command, without loading its code. */
export interface CommandSpec {
  about: string;
  /** Its arguments, as "SESSION [DURATION]" or "[AGENT...]". Their number is checked from this. */
  args?: string;
  /** Only Beckon itself calls it, so the help and the completions leave it out. */
  internal?: boolean;
  options?: Readonly<Record<string, Option>>;
  load(): Promise<{ default: Command }>;
}

export interface Call {
  name: string;
  args: string[];
  /** The last of `args`, which came after `--`. */
  afterDashes?: string[] | undefined;
  options: Record<string, string | boolean | undefined>;
}

/** Resolves to the exit code, 0 if none. Throws Failure for exit 1 and UsageError for exit 2. */
export type Command = (call: Call) => Promise<number | undefined>;
