import type { View } from "../sessions/view.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { newQueue } from "../system/queue.ts";
import type { Delivery, Destination } from "./dispatcher.ts";
import { type Announcement, aroseAt, stateOf } from "./policy.ts";
import type { Channel } from "./push-channels.ts";
import type { Receipt } from "./push-http.ts";
import { composePush } from "./push-wording.ts";

/** One channel to the phone, and how its last push went. */
export class PushDestination implements Destination {
  readonly retryMs = [5000, 30_000, 120_000];
  health: Health;
  /** The pushes that can be taken back, each with what it told of. */
  private readonly onPhone = new Map<Receipt, readonly Announcement[]>();
  private readonly oneAtATime = newQueue();

  constructor(
    private channel: Channel,
    private readonly now: () => number,
    private readonly log: Log,
  ) {
    this.health = this.untried();
  }

  /** Takes the channel's new settings. A failure under the old ones says nothing about these. */
  use(channel: Channel): void {
    this.channel = channel;
    this.health = this.untried();
  }

  async send(announcements: readonly Announcement[], views: readonly View[]): Promise<Delivery> {
    const { channel } = this;
    const outcome = await channel.send(composePush(announcements, views, this.now()));
    const refusal = "cause" in outcome ? outcome : null;
    if ("withdraw" in outcome) this.onPhone.set(outcome, announcements);
    if (channel === this.channel)
      this.health = refusal ? this.unwell(refusal.cause) : this.well("the last push was delivered");
    if (!refusal) return "delivered";
    this.log(`Push through ${channel.name} failed: ${refusal.cause}`);
    return refusal.final ? "refused" : { retryAfterMs: refusal.retryAfterMs ?? 0 };
  }

  /** Takes back each push of which nothing is open any more. */
  review(views: readonly View[]): void {
    for (const [receipt, announcements] of this.onPhone) {
      if (announcements.some((announcement) => isOpen(announcement, views))) continue;
      this.onPhone.delete(receipt);
      void this.oneAtATime(async () => receipt.withdraw?.());
    }
  }

  private untried(): Health {
    return { ...this.well("nothing sent yet"), unproven: true };
  }

  private well(detail: string): Health {
    return { part: `push (${this.channel.name})`, ok: true, detail };
  }

  private unwell(cause: string): Health {
    const remedy = `Check "push.${this.channel.name}" in config.json.`;
    return { ...this.well(`the last push failed: ${cause}`), ok: false, remedy };
  }
}

/** A push is not sent twice, so a look at a block, a snooze or a lost link must not take it back. */
function isOpen({ view: then, state, occasion }: Announcement, views: readonly View[]): boolean {
  const view = views.find(({ session }) => session.id === then.session.id);
  if (!view) return false;
  const { session } = view;
  if (session.state === "unknown") return true;
  const isSame = stateOf(view) === state && aroseAt(view) <= aroseAt(then);
  const waitsForAnswer = state === "blocked" || session.needsAttention;
  return isSame && (waitsForAnswer || occasion === "limit reset" || !session.seen);
}
