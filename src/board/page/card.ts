import { summaryOf } from "../../sessions/labels.ts";
import type { Session } from "../../sessions/session.ts";
import { plain, stateWords } from "../../sessions/words.ts";
import { act } from "./api.ts";
import { element, find, setText } from "./dom.ts";
import { badgesOf, capitalized, timerWords, whereWords } from "./labels.ts";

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
    this.onClick("focus", () => this.send("focus"));
    this.onClick("dismiss", () => this.send("dismiss"));
    this.onClick("snooze", () => this.send(this.session.snoozedUntil ? "unsnooze" : "snooze"));
    this.onClick("mute", () => this.send(this.session.muted ? "unmute" : "mute"));
    this.onClick("pin", () => this.send(this.session.pinned ? "unpin" : "pin"));
    this.onClick("rename", () => this.startRenaming());
    this.input.addEventListener("keydown", (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      if (event.key === "Escape") this.input.value = this.session.name;
      this.root.focus();
    });
    this.input.addEventListener("blur", () => {
      // Leaving the window blurs too, and the name may be half typed.
      if (document.activeElement === this.input) return;
      this.showInput(false);
      if (this.input.value !== this.session.name)
        this.send("rename", { name: this.input.value.trim() });
    });
  }

  update(session: Session): void {
    const next = JSON.stringify(session);
    if (next === this.shown) return;
    this.shown = next;
    this.session = session;
    const { root } = this;
    const { state, needsAttention, snoozedUntil } = session;
    root.dataset.state = state;
    root.ariaLabel = summaryOf(session);
    root.classList.toggle("attention", needsAttention);
    root.classList.toggle(
      "resting",
      snoozedUntil !== null || state === "exited" || state === "unknown",
    );
    this.write(".state", capitalized(stateWords(session)));
    this.write(".number", String(session.number));
    this.write(".name", plain(session.name), session.cwd);
    this.write(".where", whereWords(session));
    this.write(".caption", plain(session.caption ?? ""));
    this.write(
      ".said",
      [session.title, session.lastReply]
        .flatMap((text) => (text ? plain(text, 120) : []))
        .join("\n"),
    );
    const badges = badgesOf(session).map(({ text, about, warning }) =>
      Object.assign(element("li", warning ? "warning" : "", text), { title: about }),
    );
    find(".badges", root).replaceChildren(...badges);

    const focused = document.activeElement;
    setText(this.button("snooze"), snoozedUntil ? "Unsnooze" : "Snooze");
    this.button("focus").hidden = state === "exited";
    this.button("snooze").hidden = !needsAttention && !snoozedUntil;
    // A block counts until it is answered, so there is nothing to dismiss.
    this.button("dismiss").hidden = state === "blocked" || !(needsAttention || session.unread);
    this.button("mute").ariaPressed = String(session.muted);
    this.button("pin").ariaPressed = String(session.pinned);
    if (focused instanceof HTMLElement && focused.hidden && root.contains(focused))
      root.focus({ preventScroll: true });
  }

  tick(now: number): void {
    setText(find(".timer", this.root), timerWords(this.session, now));
  }

  startRenaming(): void {
    this.root.closest("details")?.setAttribute("open", "");
    this.showInput(true);
    this.input.value = this.session.name;
    this.input.focus();
    this.input.select();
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
    this.button(action).addEventListener("click", handler);
  }

  private send(action: string, body?: object): void {
    void act(`/v1/sessions/${encodeURIComponent(this.session.id)}/${action}`, body);
  }
}
