import { expect, it, vi } from "vitest";
import { DbusMenu } from "../../src/tray/dbus-menu.ts";
import { menuOf } from "../../src/tray/menu.ts";
import { aSession } from "../support/sessions.ts";
import { aView, many } from "./view.ts";

function served() {
  const onCommand = vi.fn();
  const bus = { exportInterface: vi.fn(), sendSignal: vi.fn() };
  const menu = new DbusMenu(onCommand);
  menu.serve(bus);
  const [service] = bus.exportInterface.mock.calls[0];
  return {
    service,
    onCommand,
    idOf: (start) =>
      service
        .GetGroupProperties([], ["label"])
        .find(([, { label }]) => label?.startsWith(start))[0],
    /** The signals that showing these sessions sends. */
    show(sessions, now = 0) {
      bus.sendSignal.mockClear();
      menu.set(menuOf(aView(sessions), now), bus);
      return Object.fromEntries(
        bus.sendSignal.mock.calls.map(([, , name, , body]) => [name, body]),
      );
    },
  };
}

it("sends nothing for the same menu, and one label for a new waiting time", () => {
  const { show, idOf } = served();
  show(many(1));
  expect(show(many(1))).toEqual({});
  expect(show(many(1), 60_000)).toEqual({
    ItemsPropertiesUpdated: [[[idOf("shop ·"), { label: "shop · needs permission · 1m" }]], []],
  });
});

it("takes a click to the session whose label was shown, after the list has changed", () => {
  const { show, idOf, service, onCommand } = served();
  const [first, second, third] = many(3);
  show([first, second]);
  const [gone, moved] = [idOf("shop (100)"), idOf("shop (101)")];
  expect(show([second, third])).toHaveProperty("LayoutUpdated");
  expect(
    service.EventGroup([
      [gone, "clicked"],
      [moved, "hovered"],
      [moved, "clicked"],
    ]),
  ).toEqual([gone]);
  expect(onCommand.mock.calls).toEqual([[{ kind: "focus", id: "row-101" }]]);
});

it("ignores a click on a disabled item", () => {
  const { show, idOf, service, onCommand } = served();
  show([]);
  service.Event(idOf("Go to next"), "clicked");
  expect(onCommand).not.toHaveBeenCalled();
});

it("doubles underscores, which would mark an access key", () => {
  const { show, idOf, service } = served();
  show([aSession({ name: "__init__" })]);
  expect(service.GetProperty(idOf("____"), "label")).toContain("____init____");
});

it("gives a layout only as deep as it was asked for", () => {
  const { show, service } = served();
  show(many(1));
  const [, [, , children]] = service.GetLayout(0, 1, []);
  expect(children.some(([, [, properties]]) => properties["children-display"] === "submenu")).toBe(
    true,
  );
  expect(children.flatMap(([, [, , deeper]]) => deeper)).toEqual([]);
});
