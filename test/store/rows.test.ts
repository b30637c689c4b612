import { Database } from "bun:sqlite";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { newConversation, newRow } from "../../src/sessions/row.ts";
import { Store } from "../../src/store/store.ts";
import { tempFolder } from "../support/beckon.ts";

const whole = () => ({
  ...newRow({ agent: "custom", host: null, process: null }, 101, 1000, 1000),
  conversations: [structuredClone(newConversation("one"))],
});

function storeWith(rows) {
  const path = join(tempFolder(), "beckon.db");
  const logged = [];
  const store = new Store(path, (line) => logged.push(line));
  const database = new Database(path);
  for (const [id, text] of Object.entries(rows))
    database.run("INSERT INTO sessions VALUES (?, ?)", [id, text]);
  onTestFinished(() => {
    database.close();
    store.close();
  });
  return { store, database, logged };
}

it("gives each missing field its default, and keeps a field that it does not know", () => {
  const { id, number, agent } = whole();
  const bare = { id, number, agent, conversations: [{ id: "one" }], later: true };
  const [row] = storeWith({ [id]: JSON.stringify(bare) }).store.loadRows();
  const shown = { ...whole().shown, since: 0, rule: "" };
  expect(row).toEqual({ ...whole(), foundAt: 0, shown, later: true });
});

it.each([
  ["its JSON", "{"],
  ["number", JSON.stringify({ ...whole(), number: undefined })],
  ["shown.since", JSON.stringify({ ...whole(), shown: { since: 1e300 } })],
  ["conversations.0.edited", JSON.stringify({ ...whole(), conversations: [{ edited: 7 }] })],
])("sets aside a row that is damaged in %s, and loads the others", (field, text) => {
  const { store, database, logged } = storeWith({ bad: text, good: JSON.stringify(whole()) });
  expect(store.loadRows()).toEqual([whole()]);
  expect(logged).toEqual([expect.stringContaining(field)]);
  store.flush();
  expect(database.query("SELECT id FROM sessions").values()).toEqual([["good"]]);
  const kept = database.query("SELECT value FROM notes WHERE key = 'damaged-session:bad'").get();
  expect(JSON.parse(kept.value)).toBe(text);
});
