import { aSession, aSnapshot } from "../support/sessions.ts";

export const SWITCHED = {
  notifications: true,
  finishAlerts: true,
  badge: true,
  sound: false,
  speech: false,
  login: false,
};

export function aView(sessions = [], fields = {}, snapshot = {}) {
  const defaults = {
    switches: SWITCHED,
    rules: [],
    hooksInstalled: true,
    dockBadge: true,
    snoozeMs: 1_200_000,
  };
  return { snapshot: aSnapshot(sessions, snapshot), ...defaults, ...fields };
}

export const many = (count, fields = {}) =>
  Array.from({ length: count }, (_, index) => aSession({ number: 100 + index, ...fields }));

export const everyEntry = (menu) =>
  menu.flatMap((entry) => [entry, ...everyEntry(entry.children ?? [])]);
