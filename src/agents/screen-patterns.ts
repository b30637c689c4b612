/** What an agent's terminal tells, beyond the shapes that all dialogs share. */
export interface ScreenPatterns {
  title?: TitlePatterns;
  /** Menus that wait for the user and ask no question: a name for `explain`, and the heading. */
  dialogs?: Readonly<Record<string, RegExp>>;
  /** The line of keys that ends the screen only while a question is open. */
  questionKeys?: RegExp;
  /** The screen with no conversation, where nothing else tells that the user has gone there. */
  home?: { title: RegExp; line: RegExp };
  /** No hook tells of its requests, so its screen is read also while a spinner turns. */
  cannotReportRequests?: boolean;
  /** Its commands can ask the user, and nothing tells of that. The same holds while a tool runs. */
  commandsMayAsk?: boolean;
  /** Its input box lies between two rules, and the lines around it show whether it works. */
  hasRuledInputBox?: boolean;
}

export interface TitlePatterns {
  /** A request is open. */
  waiting: RegExp;
  /** When `waiting` also shows with nothing to answer, so that it alone proves no request. */
  misleads?: "while-a-command-runs" | "at-any-time";
  /** Either of these proves that no request is open. */
  working?: RegExp;
  resting?: RegExp;
}
