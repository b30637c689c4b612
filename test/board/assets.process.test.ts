import { extname } from "node:path";
import { expect, it } from "vitest";
import { Beckon } from "../support/beckon.ts";

it("serves every file that the page names, with no token and under a strict policy", async () => {
  const { url } = (await new Beckon().start()).endpoint;
  const files = new Set([`${url}/board`]);
  for (const file of files) {
    const response = await fetch(file);
    expect([file, response.status]).toEqual([file, 200]);
    expect(response.headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
    for (const [, named] of (await response.text()).matchAll(/(?:href|src)="([^"]+)"/g)) {
      expect(named).toMatch(/^\.{0,2}\/[^/]/);
      files.add(new URL(named, file).href);
    }
  }
  expect([...files].map((file) => extname(new URL(file).pathname)).sort()).toEqual([
    "",
    ".css",
    ".js",
    ".png",
  ]);
  for (const path of ["main.ts", "constructor", "..%2Fpackage.json"])
    expect((await fetch(`${url}/board/${path}`)).ok).toBe(false);
});
