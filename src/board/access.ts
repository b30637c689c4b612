import { sameSecret } from "../system/secrets.ts";

/** What a tab holds. The key goes with each request, and is good until Beckon stops. */
export interface Admission {
  key: string;
  /** Earns a new key after a restart. The tab never sends its secret, only a proof of it. */
  pass: { id: string; secret: string };
}

export interface CodeLimits {
  /** For a code that other users may read, as they can a program's arguments. */
  ownUserOnly?: boolean | undefined;
}

export interface BoardAccess {
  /** A code for the fragment of the board's address. It works once, and not for long. */
  mintCode(limits?: CodeLimits): string;
  exchange(code: string, isOwnUser: () => boolean): Admission | null;
  /** For a tab that shows a live key. A tab stores no pass, so it needs one after each reload. */
  newPass(): Admission["pass"];
  /** What a tab has to sign to come back. It is new at each start. */
  challenge: string;
  readmit(passId: string, proof: string, origin: string): Admission | null;
  accepts(key: string): boolean;
}

/** Long enough for a cold browser to start, or for a printed address to be pasted. */
export const CODE_LIFE_MS = 120_000;
export const PASS_LIFE_MS = 30 * 86_400_000;
export const MAX_KEPT = 64;
const OWN_USER_PREFIX = "own.";

/**
 * Codes and keys live in memory alone, as digests, so that the time of a look-up tells nothing
 * about them. Passes are derived from the owner's token, so nothing is stored for them either.
 */
export function boardAccess(token: string, clock: () => number = Date.now): BoardAccess {
  const codes = new Map<string, number>();
  const keys = new Map<string, number>();
  const challenge = newSecret();
  const secretOf = (passId: string): string => sign(token, `board pass ${passId}`);

  function keep(kept: Map<string, number>, secret: string): string {
    kept.delete(digest(secret));
    kept.set(digest(secret), clock());
    const [oldest = ""] = kept.keys();
    if (kept.size > MAX_KEPT) kept.delete(oldest);
    return secret;
  }

  function newPass(): Admission["pass"] {
    const id = `${clock()}.${newSecret()}`;
    return { id, secret: secretOf(id) };
  }

  const admit = (): Admission => ({ key: keep(keys, newSecret()), pass: newPass() });

  return {
    challenge,
    newPass,
    mintCode: (limits) => keep(codes, (limits?.ownUserOnly ? OWN_USER_PREFIX : "") + newSecret()),
    exchange(code, isOwnUser) {
      if (code.startsWith(OWN_USER_PREFIX) && !isOwnUser()) return null;
      const mintedAt = codes.get(digest(code));
      codes.delete(digest(code));
      const fresh = mintedAt !== undefined && Math.abs(clock() - mintedAt) <= CODE_LIFE_MS;
      return fresh ? admit() : null;
    },
    readmit(passId, proof, origin) {
      const fresh = Math.abs(clock() - Number.parseInt(passId, 10)) <= PASS_LIFE_MS;
      // Whoever holds the port while Beckon is down can collect proofs. The challenge makes them
      // useless for a later start, and the origin for a Beckon that has moved to another port.
      const proven = sameSecret(proof, sign(secretOf(passId), `${origin} ${challenge}`));
      return fresh && proven ? admit() : null;
    },
    accepts(key) {
      if (!keys.has(digest(key))) return false;
      // Use renews a key, so the ones dropped are those of closed tabs.
      keep(keys, key);
      return true;
    },
  };
}

const newSecret = (): string =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("base64url");
const digest = (secret: string): string => Bun.CryptoHasher.hash("sha256", secret, "base64");
const sign = (secret: string, text: string): string =>
  new Bun.CryptoHasher("sha256", secret).update(text).digest("base64");
