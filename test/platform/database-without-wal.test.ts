import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openDatabase, openToRead } from "../../src/store/database.ts";
import { tempFolder } from "../support/beckon.ts";

it("reads a database that was copied without its -wal, and neither writes nor makes one", () => {
  const [original, copy, missing] = ["a", "b", "c"].map((name) => join(tempFolder(), name));
  const written = openDatabase(original);
  written.run("CREATE TABLE kept AS SELECT 7 AS value; PRAGMA wal_checkpoint(TRUNCATE)");
  written.close();
  fs.copyFileSync(original, copy);
  const database = openToRead(copy);
  expect(database.query("SELECT value FROM kept").all()).toEqual([{ value: 7 }]);
  expect(() => database.run("DELETE FROM kept")).toThrow(/readonly/);
  database.close();
  expect(() => openToRead(missing)).toThrow();
  expect(fs.existsSync(missing)).toBe(false);
});
