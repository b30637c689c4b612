// People attach the report to bug reports. Its details can quote other programs' errors, and those
// can quote anything.
import type { Health } from "../system/health.ts";

const HIDDEN = "[hidden]";
const WEB_ADDRESS = /\b(https?:\/\/)(?:[^\s/@]*@)?([^\s/?#"'`]+)([/?#][^\s"'`]+)?/g;
const NAMED_SECRET = /((?:token|secret|password|key)["']?\s*=\s*|\bbearer\s+)["']?[^\s"',;]+/gi;

/** Hides named secrets, and the parts of web addresses that can hold one. */
export function withoutSecrets(check: Health): Health {
  const detail = check.detail
    .replace(
      WEB_ADDRESS,
      (_all, scheme, host, rest) => `${scheme}${host}${rest ? `/${HIDDEN}` : ""}`,
    )
    .replace(NAMED_SECRET, `$1${HIDDEN}`);
  return { ...check, detail };
}

/**
 * Only Beckon's own words. What it quotes of the user or of another program follows a colon, or is
 * in brackets or quotes, or is a path or an address, whose end cannot be told.
 */
export function withoutQuotations(text: string): string {
  return text
    .replace(/:\s.*/s, ".")
    .replace(/\s*\((?!--)(.*\)|.*)/s, "")
    .replace(/".*"/s, "…")
    .replace(/\S*[/\\~@:].*/s, "…");
}
