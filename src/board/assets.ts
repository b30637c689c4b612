import { buildPage, type PageFiles } from "./build-page.ts";

/** Defined in a single-file build, which has no source to build the page from. */
declare const BUILT_PAGE: PageFiles | undefined;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};

let files: Promise<PageFiles> | PageFiles | undefined;

/** One of the page's files, or null. They hold no data, so anybody may ask for them. */
export async function boardAsset(name: string): Promise<Response | null> {
  files ??= typeof BUILT_PAGE === "undefined" ? buildPage() : BUILT_PAGE;
  const all = await files;
  const file = Object.hasOwn(all, name) ? all[name] : undefined;
  if (!file) return null;
  const headers = { ...HEADERS, "content-type": file.type };
  return new Response(Uint8Array.fromBase64(file.base64), { headers });
}
