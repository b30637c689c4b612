import { expect, it } from "vitest";
import { faceOf } from "../../src/tray/face.ts";
import { aSession } from "../support/sessions.ts";
import { aView, many, SWITCHED } from "./view.ts";

it.each([
  [0, "idle", "No agents need attention"],
  [1, "1", "1 agent needs attention"],
  [9, "9", "9 agents need attention"],
  [10, "9-plus", "10 agents need attention"],
])("shows %i waiting agents as the icon %s", (count, icon, tooltip) => {
  expect(faceOf(aView(many(count)))).toMatchObject({ icon, tooltip, dockCount: count });
});

it.each([
  ["working", [{ state: "working" }]],
  ["working", [{ state: "background" }]],
  ["unread-1", [{ state: "done" }]],
  ["unread-2", [{ state: "done" }, { state: "done" }, { state: "working" }]],
  ["idle", [{ state: "done", seen: true }]],
  ["idle", [{ state: "done", headless: true }]],
])("shows %s at zero for %j", (icon, sessions) => {
  expect(faceOf(aView(sessions.map(aSession))).icon).toBe(icon);
});

it("names the first five that wait in the tooltip", () => {
  const lines = faceOf(aView(many(7))).details.split("\n");
  expect(lines).toHaveLength(6);
  expect([lines[0], lines[5]]).toEqual(["100 shop · Claude · needs permission", "and 2 more"]);
});

it("keeps the tooltip true with the badge switched off", () => {
  const face = faceOf(aView(many(2), { switches: { ...SWITCHED, badge: false } }));
  expect(face).toMatchObject({ icon: "idle", dockCount: 0, tooltip: "2 agents need attention" });
});

it("leaves the dock alone when its badge is off", () => {
  expect(faceOf(aView(many(2), { dockBadge: false }))).toMatchObject({ icon: "2", dockCount: 0 });
});

it("tells finished work in the tooltip, and keeps the icon for those that need attention", () => {
  expect(faceOf(aView([aSession(), aSession({ number: 300, state: "done" })]))).toMatchObject({
    icon: "1",
    tooltip: "1 agent needs attention",
    summary: "1 agent needs attention · 1 finished",
    details: "214 shop · Claude · needs permission\n1 finished:\n300 shop · Claude · finished",
  });
});

it("shows finished work as a dot with the badge switched off", () => {
  const view = aView(many(2, { state: "done" }), { switches: { ...SWITCHED, badge: false } });
  expect(faceOf(view).icon).toBe("idle-done");
});

it.each([
  [[], "link-down", "The link to devbox is down"],
  [[{ state: "working" }], "link-down", "The link to devbox is down"],
  [[{ state: "done" }], "link-down-done", "The link to devbox is down"],
  [[{ state: "blocked" }], "1", "1 agent needs attention · The link to devbox is down"],
])("never looks all clear while a link is down, with %j", (sessions, icon, tooltip) => {
  const face = faceOf(aView(sessions.map(aSession), {}, { hostsDown: ["devbox"] }));
  expect(face).toMatchObject({ icon, tooltip, summary: expect.stringContaining(tooltip) });
});
