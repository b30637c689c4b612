// With a click on a notification or on AppIndicator's menu, GNOME sends an activation token. An
// application that is given the token may raise its own window, which it otherwise may not. Until
// the token is used or cancelled, for 15 s at most, the pointer is busy.

export interface Token {
  value: string;
  /** A notification's token cannot be cancelled. It also takes the keyboard from every window. */
  canBeCancelled: boolean;
}

/** For a token that no click follows. It is long enough to find a terminal on a busy machine. */
const KEEP_MS = 10_000;

let offered: { token: Token; settle(wasTaken: boolean): void } | undefined;

/** Keeps the token for the click that comes with it. Tells whether that took it. */
export function offerToken(token: Token): Promise<boolean> {
  discardToken();
  return new Promise((resolve) => {
    const timer = setTimeout(discardToken, KEEP_MS).unref();
    offered = {
      token,
      settle(wasTaken) {
        clearTimeout(timer);
        offered = undefined;
        resolve(wasTaken);
      },
    };
  });
}

/** The token of the click that is being carried out. It can be taken once. */
export function takeToken(): string | undefined {
  const value = offered?.token.value;
  offered?.settle(true);
  return value;
}

/** Returns the token that nobody took, if there is one. */
export function discardToken(): Token | undefined {
  const token = offered?.token;
  offered?.settle(false);
  return token;
}
