import { formatRule, nameOf, summaryOf } from "../../sessions/labels.ts";
import { rulesLike } from "../../sessions/rule-offers.ts";
import type { Session } from "../../sessions/session.ts";
import { displayName, formatActivity, formatState, plain } from "../../sessions/words.ts";
import { act, markAnswered, putAway, routeOf, visit } from "./actions.ts";
import { type Choice, offer } from "./choices.ts";
import { element, find, setChildren, setText } from "./dom.ts";
import { badgesOf, capitalized, formatTimer, formatWhere } from "./labels.ts";
import { addRule } from "./rules.ts";

const SNOOZES = ["5m", "20m", "1h", "4h", "1d"];

/**
 * One session's card. It lives as long as the session, so focus and a half-typed name outlast every
 * update.
 */
export class Card {
  readonly root = find("li", document.importNode(find<HTMLTemplateElement>("#card").content, true));
  private readonly input = find<HTMLInputElement>("input", this.root);
  private shown = "";

  constructor(public session: Session) {
    this.root.dataset.id = session.id;
    this.onClick("focus", () => visit(routeOf(this.session, "focus")));
    this.onClick("dismiss", () =>
      this.session.state === "blocked"
        ? markAnswered(this.session)
        : putAway(this.session, "dismiss"),
    );
    this.onClick("unread", () => this.send("unread"));
    this.onClick("snooze", () => this.send(this.session.snoozedUntil ? "unsnooze" : "snooze"));
    this.onClick("mute", () => this.send(this.session.muted ? "unmute" : "mute"));
    this.onClick("pin", () => this.send(this.session.pinned ? "unpin" : "pin"));
    this.onClick("rename", () => this.startRenaming());
    this.onMenu("snooze-for", () =>
      SNOOZES.map((time) => ({
        label: `Snooze for ${time}`,
        choose: () => this.send("snooze", { for: time }),
      })),
    );
    this.onMenu("more", () => this.moreChoices());
    this.input.addEventListener("keydown", (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      if (event.key === "Escape") this.input.value = this.input.defaultValue;
      this.root.focus();
    });
    this.input.addEventListener("blur", () => this.finishRenaming());
  }

  /** What a search looks through: all that the card says, and what it has no room for. */
  get words(): string {
    const { name, project, branch, host, cwd, caption, title, muted, pinned } = this.session;
    const parts = this.root.querySelectorAll(".state, h2, .where, .caption, .said, .badges li");
    const said = [...parts].map(({ textContent }) => textContent);
    const marks = [muted ? "muted" : "", pinned ? "pinned" : ""];
    return [...said, ...marks, name, project, branch, host, cwd, caption, title].join(" ");
  }

  /** Returns whether anything had changed. */
  update(session: Session): boolean {
    const next = JSON.stringify(session);
    if (next === this.shown) return false;
    this.shown = next;
    this.session = session;
    const { root } = this;
    const { state, title, requestText, lastReply } = session;
    const resting = session.snoozedUntil !== null || state === "exited" || state === "unknown";
    root.dataset.state = state;
    root.dataset.project = session.project;
    root.ariaLabel = summaryOf(session);
    root.classList.toggle("attention", session.needsAttention);
    root.classList.toggle("unread", session.unread);
    root.classList.toggle("resting", resting);
    this.write(".state", capitalized(formatState(session)));
    this.write(".number", String(session.number));
    this.write(".name", plain(displayName(session)), session.cwd);
    this.write(".where", formatWhere(session));
    this.write(".caption", plain(formatActivity(session) ?? ""));
    const said = [title, requestText, lastReply].flatMap((text) => (text ? plain(text, 200) : []));
    this.write(".said", said.join("\n"));
    this.updateButtons();
    return true;
  }

  tick(now: number): void {
    setText(find(".timer", this.root), formatTimer(this.session, now));
    const badges = badgesOf(this.session, now).map(({ text, about, warning }) =>
      Object.assign(element("li", warning ? "warning" : "", text), { title: about }),
    );
    setChildren(find(".badges", this.root), badges);
  }

  startRenaming(): void {
    this.root.closest("details")?.setAttribute("open", "");
    this.showInput(true);
    this.input.defaultValue = this.session.name;
    this.input.value = this.session.name;
    this.input.focus();
    this.input.select();
  }

  private finishRenaming(): void {
    // Leaving the window blurs too, and the name may be half typed.
    if (document.activeElement === this.input) return;
    this.showInput(false);
    // The session may have been renamed elsewhere meanwhile, so only an edit counts.
    const edited = this.input.value !== this.input.defaultValue;
    if (edited) this.send("rename", { name: this.input.value.trim() });
  }

  private updateButtons(): void {
    const { state, needsAttention, unread, snoozedUntil, muted, pinned } = this.session;
    const focused = this.root.querySelector("button:focus-visible");
    const waitsForUser = needsAttention || unread;
    setText(this.button("snooze"), snoozedUntil ? "Unsnooze" : "Snooze");
    this.button("focus").hidden = state === "exited";
    find(".snooze", this.root).hidden = !waitsForUser && !snoozedUntil;
    this.button("dismiss").hidden = !this.session.dismissable;
    this.button("unread").hidden = state !== "done" || waitsForUser || !this.session.seen;
    this.button("mute").ariaPressed = String(muted);
    this.button("pin").ariaPressed = String(pinned);
    if (focused?.checkVisibility() === false) this.root.focus({ preventScroll: true });
  }

  private moreChoices(): Choice[] {
    const traits = ["folder", "agent", "host"] as const;
    const rules = traits.flatMap((trait) => rulesLike(this.session, trait));
    const { session } = this;
    const answered = { label: "I have answered it", choose: () => markAnswered(session) };
    return [
      ...(session.state === "blocked" ? [answered] : []),
      { label: "Forget this session", choose: () => putAway(session, "forget") },
      ...rules.map((rule) => ({ label: formatRule(rule), choose: () => addRule(rule) })),
    ];
  }

  private showInput(on: boolean): void {
    this.input.hidden = !on;
    find("h2", this.root).hidden = on;
    // In a draggable element, the mouse cannot select text.
    this.root.draggable = !on;
  }

  private write(selector: string, text: string, title: string | null = null): void {
    const part = find(selector, this.root);
    setText(part, text);
    part.title = title ?? text;
  }

  private button(action: string): HTMLElement {
    return find(`[data-do=${action}]`, this.root);
  }

  private onClick(action: string, handler: () => void): void {
    // The second half of a double click would undo the first, or hit the button that follows it.
    this.button(action).addEventListener("click", ({ detail }) => detail < 2 && handler());
  }

  private onMenu(action: string, choices: () => Choice[]): void {
    const opener = this.button(action);
    opener.addEventListener("click", () => offer(opener, nameOf(this.session), choices()));
  }

  private send(action: string, body?: object): void {
    void act(routeOf(this.session, action), body);
  }
}
