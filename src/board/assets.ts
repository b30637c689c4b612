import { posix } from "node:path";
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

const TYPES: Record<string, string> = {
  html: "text/html",
  css: "text/css",
  png: "image/png",
  ts: "text/javascript",
};

/** The page at /board, and its files at /board/NAME. They hold no data. */
export function boardAsset(path: string): Response | null {
  const wanted = /^\/board\/?$/.test(path) ? "/board/index.html" : path;
  const [file, source] = [...PAGE_FILES].find(([place]) => addressOf(place) === wanted) ?? [];
  if (file === undefined) return null;
  const extension = posix.extname(file).slice(1);
  const body = extension === "ts" ? scriptOf(file, String(source)) : source;
  return new Response(body, { headers: { ...HEADERS, "content-type": TYPES[extension] ?? "" } });
}

/** board/page/main.ts is served as main.ts, and the shared sessions/words.ts as sessions.words.ts. */
function addressOf(file: string): string {
  return `/board/${file.replace("board/page/", "").replaceAll("/", ".")}`;
}

/** Stripping the types here spares the project a build step. */
function scriptOf(file: string, source: string): string {
  const script = new Bun.Transpiler({ loader: "ts", target: "browser" }).transformSync(source);
  return script.replace(/(?<= from ")\.[^"]+/g, (relative) =>
    addressOf(posix.join(file, "..", relative)),
  );
}
