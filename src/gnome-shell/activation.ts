// With a click on a notification or on AppIndicator's menu, GNOME sends an activation token. An
// application that is given the token may raise its own window, which it otherwise may not.
import { cancelToken } from "./cancel-token.ts";

export interface Token {
  value: string;
  /** With a notification's token, GNOME also takes the keyboard from every window. */
  tookKeyboard: boolean;
}

/** For a token that no click follows. It is long enough to find a terminal on a busy machine. */
const KEEP_MS = 10_000;

let offered: Token | undefined;
let expiry: Timer | undefined;

/** Keeps the token for the click that comes with it. */
export function offerToken(token: Token): void {
  cancelOffered();
  offered = token;
  expiry = setTimeout(cancelOffered, KEEP_MS).unref();
}

/** The token of the click that is being carried out. Whoever takes it must use or cancel it. */
export function takeToken(): Token | undefined {
  const token = offered;
  offered = undefined;
  clearTimeout(expiry);
  return token;
}

function cancelOffered(): void {
  const token = takeToken();
  if (token) cancelToken(token.value);
}
