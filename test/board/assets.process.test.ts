import { expect, it } from "vitest";
import { Beckon } from "../support/beckon.ts";

it("serves every file that the page names or imports, with no token and under a strict policy", async () => {
  const { url } = (await new Beckon().start()).endpoint;
  const files = new Set([`${url}/board`]);
  for (const file of files) {
    const response = await fetch(file);
    expect([file, response.status]).toEqual([file, 200]);
    expect(response.headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
    for (const [, named] of (await response.text()).matchAll(/(?:href=|src=|\bfrom )"([^"]+)"/g)) {
      expect(named).toMatch(/^\.{0,2}\/[^/]/);
      files.add(new URL(named, file).href);
    }
  }
  expect(files).toContain(`${url}/board/sessions.words.ts`);
  for (const path of ["board.access.ts", "constructor", "..%2Fpackage.json"])
    expect((await fetch(`${url}/board/${path}`)).ok).toBe(false);
});
