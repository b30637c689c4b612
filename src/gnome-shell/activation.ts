// With a click on a notification or on AppIndicator's menu, GNOME sends an activation token. An
// application that is given the token may raise its own window, which it otherwise may not.

/** Long enough to find a session's terminal on a busy machine. */
const WAIT_MS = 5000;

let offered: { token: string; settle(wasTaken: boolean): void } | undefined;

/** Keeps the token for the focus that the click starts. Tells whether that took it. */
export function offerToken(token: string): Promise<boolean> {
  discardToken();
  return new Promise((resolve) => {
    const timer = setTimeout(discardToken, WAIT_MS).unref();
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
  const token = offered?.token;
  offered?.settle(true);
  return token;
}

export function discardToken(): void {
  offered?.settle(false);
}
