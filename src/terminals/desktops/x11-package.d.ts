// What Beckon uses of the x11 package, which has no types.
declare module "x11" {
  import type { EventEmitter } from "node:events";

  export type Callback<T> = (error: Error | null, reply?: T) => void;

  export interface Setup {
    screen: [{ root: number }];
    min_keycode: number;
    max_keycode: number;
  }

  export interface KeyEvent {
    name: string;
    time: number;
  }

  export interface ScreenSaverInfo {
    state: number;
    idle: number;
  }

  export interface ScreenSaver {
    QueryInfo(root: number, done: Callback<ScreenSaverInfo>): void;
  }

  export interface Client extends EventEmitter {
    atoms: Record<string, number>;
    require(name: "screen-saver", done: Callback<ScreenSaver>): void;
    display: Setup;
    terminate(): void;
    GetInputFocus(done: Callback<unknown>): void;
    GetKeyboardMapping(first: number, count: number, done: Callback<number[][]>): void;
    GrabKey(
      window: number,
      ownerEvents: 0,
      modifiers: number,
      key: number,
      pointerMode: number,
      keyboardMode: number,
    ): void;
    UngrabKey(window: number, key: number, modifiers: number): void;
    InternAtom(onlyIfKnown: boolean, name: string, done: Callback<number>): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    SendClientMessage(to: number, about: number, type: number, bits: 32, data: number[]): void;
    GetProperty(
      remove: 0,
      window: number,
      atom: number,
      anyType: 0,
      offset: number,
      words: number,
      done: Callback<{ data: Buffer }>,
    ): void;
  }
}

declare module "x11/lib/xcore.js" {
  import type { Socket } from "node:net";
  import type { Client } from "x11";

  export function createClient(options: {
    display: string;
    stream: Socket;
    auth: { name: string; data: string };
  }): Client;
}
