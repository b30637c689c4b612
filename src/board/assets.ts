import { PAGE_FILES } from "./page-files.js";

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

const TYPES: Record<string, string> = { html: "text/html", css: "text/css", png: "image/png", ts: "text/javascript" };

/** The page at /board, and its files at /board/PATH, where PATH is their place under src/. They hold no data. */
export function boardAsset(path: string): Response | null {
  const file = /^\/board\/?$/.test(path) ? "board/page/index.html" : path.replace(/^\/board\//, "");
  const source = PAGE_FILES.get(file);
  if (source === undefined) return null;
  const extension = file.slice(file.lastIndexOf(".") + 1);
  // Stripping the types here spares the project a build step.
  const body =
    extension === "ts" && typeof source === "string"
      ? new Bun.Transpiler({ loader: "ts", target: "browser" }).transformSync(source)
      : source;
  return new Response(body, { headers: { ...HEADERS, "content-type": TYPES[extension] ?? "" } });
}
