/** One desktop notification, as plain text. The body may have several lines. */
export interface Notice {
  title: string;
  body: string;
  /** An agent is waiting, as opposed to finished. */
  urgent: boolean;
  /** The user wants a sound. On macOS the notification carries it, so that a Focus holds it. */
  audible?: boolean;
}
