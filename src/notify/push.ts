import type { View } from "../sessions/view.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import type { Delivery, Destination } from "./dispatcher.ts";
import type { Announcement } from "./policy.ts";
import type { Channel } from "./push-channels.ts";
import { composePush } from "./push-wording.ts";

/** One channel to the phone, and how its last push went. */
export class PushDestination implements Destination {
  readonly retryMs = [5000, 30_000, 120_000];
  health: Health;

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
    const refusal = await channel.send(composePush(announcements, views, this.now()));
    if (channel === this.channel)
      this.health = refusal ? this.unwell(refusal.cause) : this.well("the last push was delivered");
    if (!refusal) return "delivered";
    this.log(`Push through ${channel.name} failed: ${refusal.cause}`);
    return refusal.final ? "refused" : "failed";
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
