import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openDatabase } from "../../src/store/database.ts";
import { tempFolder } from "../support/beckon.ts";

it("opens a database that was copied without its -wal", () => {
  const [original, copy] = ["a", "b"].map((name) => join(tempFolder(), name));
  const written = openDatabase(original);
  written.run("CREATE TABLE kept AS SELECT 7 AS value; PRAGMA wal_checkpoint(TRUNCATE)");
  written.close();
  fs.copyFileSync(original, copy);
  const database = openDatabase(copy);
  expect(database.query("SELECT value FROM kept").all()).toEqual([{ value: 7 }]);
  database.close();
});
