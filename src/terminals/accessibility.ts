// The tabs and splits of GTK terminals, through AT-SPI. It names no device, so each pane is found
// once by a title marker, and from then on asked directly.
import { type BusObject, call, property } from "../system/bus.ts";
import type { Location } from "./locate.ts";
import type { Probe } from "./probe.ts";
import { findMarked } from "./title-probe.ts";

type Node = Omit<BusObject, "interface">;

const LAUNCHER = { name: "org.a11y.Bus", path: "/org/a11y/bus", interface: "org.a11y.Bus" };
const ROOT = "/org/a11y/atspi/accessible/root";
const [ACTIVE, FOCUSED] = [1 << 1, 1 << 12];
/** GTK 3 lists every terminal. GTK 4 lists every tab panel, and a terminal only in the front one. */
const PANE = /^(terminal|tab panel)$/;
const HOLDS_NO_PANE = /^(menu|tool bar|scroll bar|label|image|icon|text)|button$/;
const MAX_DEPTH = 40;
const MAX_TABS = 100;

class AccessiblePane {
  constructor(
    private readonly node: Node,
    private readonly role: string,
    private readonly window: Node,
  ) {}

  async title(): Promise<string> {
    const name = this.role === "terminal" ? "Description" : "Name";
    return String(await property(as("Accessible", this.node), name));
  }

  async hasKeyboard(): Promise<boolean> {
    if (this.role === "terminal") return hasState(this.node, FOCUSED);
    return (await hasState(this.window, ACTIVE)) && this.isFrontPanel();
  }

  select(): Promise<boolean> {
    return this.role === "terminal" ? this.selectTerminal() : this.turnToPanel();
  }

  private async selectTerminal(): Promise<boolean> {
    for (let node = this.node, depth = 0; node.path !== ROOT && depth < MAX_DEPTH; depth++) {
      const parent = nodeOf(await property(as("Accessible", node), "Parent"), node);
      if ((await roleOf(node)) === "page tab") {
        const index = await call(as("Accessible", node), "GetIndexInParent");
        await call(as("Selection", parent), "SelectChild", "i", index);
      }
      node = parent;
    }
    return (await call(as("Component", this.node), "GrabFocus")) === true;
  }

  /** GTK 4 selects no tab, but its window has an action that turns to the next. */
  private async turnToPanel(): Promise<boolean> {
    const window = as("Action", this.window);
    const actions = (await call(window, "GetActions")) as string[][];
    const next = actions.findIndex(([name]) => name === "page.next");
    for (let turns = 0; turns < MAX_TABS; turns++) {
      if (await this.isFrontPanel()) return true;
      if (next < 0 || !(await call(window, "DoAction", "i", next))) break;
    }
    return false;
  }

  private async isFrontPanel(): Promise<boolean> {
    return (await childrenOf(this.node)).length > 0;
  }
}

/** By the pid of the pane's shell. Null for one that was not found. */
const known = new Map<number, Promise<AccessiblePane | null>>();

/** Null if the terminal does not tell. One that did not is asked again only by a jump. */
export async function accessiblePane(
  location: Location,
  probe: Probe,
  isJump = false,
): Promise<AccessiblePane | null> {
  const shell = location.clues.processes.at(-1)?.pid;
  if (!shell || !location.terminal?.savesTitles) return null;
  const last = await known.get(shell);
  // A tab that was dragged to another window may be a new node.
  const stillThere =
    last &&
    (await last.title().then(
      () => last,
      () => null,
    ));
  if (stillThere || (last === null && !isJump)) return stillThere ?? null;
  for (const pid of known.keys()) if (!probe.table.get(pid)) known.delete(pid);
  const found = search(location, probe).catch(() => null);
  known.set(shell, found);
  return found;
}

async function search(location: Location, probe: Probe): Promise<AccessiblePane | null> {
  const { ancestry, terminal } = location;
  const pids = ancestry.filter(({ name }) => terminal?.process.test(name)).map(({ pid }) => pid);
  const panes = await probe.once(`accessible ${pids}`, () => panesOfProgram(pids));
  if (panes.length === 0) return null;
  const titled = async (marker: string) => {
    const titles = await Promise.all(panes.map((pane) => pane.title().catch(() => "")));
    return panes.find((_, index) => titles[index]?.includes(marker));
  };
  return (await findMarked(location, titled)) ?? null;
}

async function panesOfProgram(pids: readonly number[]): Promise<AccessiblePane[]> {
  const bus = String(await call(LAUNCHER, "GetAddress"));
  const daemon = {
    bus,
    name: "org.freedesktop.DBus",
    path: "/",
    interface: "org.freedesktop.DBus",
  };
  const panes: AccessiblePane[] = [];
  async function visit(node: Node, window: Node, depth: number): Promise<void> {
    const role = await roleOf(node);
    if (PANE.test(role)) panes.push(new AccessiblePane(node, role, window));
    else if (!HOLDS_NO_PANE.test(role) && depth < MAX_DEPTH)
      await Promise.allSettled(
        (await childrenOf(node)).map((one) => visit(one, window, depth + 1)),
      );
  }
  async function visitProgram(program: Node): Promise<void> {
    const pid = await call(daemon, "GetConnectionUnixProcessID", "s", program.name);
    if (!pids.includes(Number(pid))) return;
    await Promise.allSettled((await childrenOf(program)).map((window) => visit(window, window, 0)));
  }
  const programs = await childrenOf({ bus, name: "org.a11y.atspi.Registry", path: ROOT });
  await Promise.allSettled(programs.map(visitProgram));
  return panes;
}

async function childrenOf(node: Node): Promise<Node[]> {
  const children = (await call(as("Accessible", node), "GetChildren")) as unknown[];
  return children.map((child) => nodeOf(child, node));
}

async function roleOf(node: Node): Promise<string> {
  return String(await call(as("Accessible", node), "GetRoleName"));
}

async function hasState(node: Node, state: number): Promise<boolean> {
  const [states = 0] = (await call(as("Accessible", node), "GetState")) as number[];
  return (states & state) !== 0;
}

function nodeOf(reference: unknown, { bus }: Node): Node {
  const [name = "", path = ""] = reference as string[];
  return { bus, name, path };
}

function as(kind: string, node: Node): BusObject {
  return { ...node, interface: `org.a11y.atspi.${kind}` };
}
