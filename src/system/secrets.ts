/** Takes the same time wherever two secrets of one length differ. */
export function sameSecret(given: string, wanted: string): boolean {
  const [one, other] = [Buffer.from(given), Buffer.from(wanted)];
  return one.length === other.length && crypto.timingSafeEqual(one, other);
}
