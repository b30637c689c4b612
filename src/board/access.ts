export interface BoardAccess {
  /** A code for the fragment of the board's address. It works once, and not for long. */
  mintCode(): string;
  /** The key that a code buys, or null. */
  exchange(code: string): string | null;
  accepts(key: string): boolean;
}

/** Long enough for a cold browser to start, or for a printed address to be pasted. */
export const CODE_LIFE_MS = 120_000;
export const MOST_KEPT = 64;

/**
 * Codes and keys live in memory alone, as digests, so that the time of a look-up tells nothing
 * about them.
 */
export function boardAccess(clock: () => number = Date.now): BoardAccess {
  const codes = new Map<string, number>();
  const keys = new Map<string, number>();
  const keep = (kept: Map<string, number>, secret: string): string => {
    kept.delete(digest(secret));
    kept.set(digest(secret), clock());
    const [oldest = ""] = kept.keys();
    if (kept.size > MOST_KEPT) kept.delete(oldest);
    return secret;
  };
  return {
    mintCode: () => keep(codes, newSecret()),
    exchange(code) {
      const mintedAt = codes.get(digest(code));
      codes.delete(digest(code));
      return mintedAt !== undefined && Math.abs(clock() - mintedAt) <= CODE_LIFE_MS
        ? keep(keys, newSecret())
        : null;
    },
    accepts(key) {
      // Use renews a key, so the ones dropped are those of closed tabs.
      if (!keys.has(digest(key))) return false;
      keep(keys, key);
      return true;
    },
  };
}

const newSecret = (): string =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("base64url");
const digest = (secret: string): string => Bun.CryptoHasher.hash("sha256", secret, "base64");
