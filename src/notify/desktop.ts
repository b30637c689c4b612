import type { Config } from "../config/schema.ts";
import type { View } from "../sessions/view.ts";
import { stackOf } from "../system/errors.ts";
import type { Log } from "../system/log.ts";
import type { Delivery, Destination } from "./dispatcher.ts";
import { doNotDisturb } from "./do-not-disturb.ts";
import type { Notifier } from "./notifier.ts";
import type { Announcement } from "./policy.ts";
import { playSound } from "./sound.ts";
import { speak } from "./speech.ts";
import { noticeOf, speechOf } from "./wording.ts";

export async function allowsNotice({
  notifications,
  respectDoNotDisturb,
}: Config): Promise<boolean> {
  return notifications && !(respectDoNotDisturb && (await doNotDisturb()));
}

/** The notification on this machine's screen, with its sound and speech. */
export class DesktopDestination implements Destination {
  readonly retryMs = [2, 5, 10, 20, 30, 60, 120, 300, 600].map((seconds) => seconds * 1000);

  constructor(
    private readonly notifier: Pick<Notifier, "show" | "withdraw">,
    private readonly config: () => Config,
    private readonly now: () => number,
    private readonly log: Log,
  ) {}

  async send(announcements: readonly Announcement[], views: readonly View[]): Promise<Delivery> {
    if (!(await allowsNotice(this.config()))) return "refused";
    const notice = { ...noticeOf(announcements, views, this.now()), audible: this.config().sound };
    if (!(await this.notifier.show(notice))) return "failed";
    const speech = speechOf(announcements, views);
    this.sayAloud(speech, notice.urgent).catch((error) => this.log(stackOf(error)));
    return "delivered";
  }

  withdraw(): Promise<void> {
    return this.notifier.withdraw();
  }

  private async sayAloud(words: string, urgent: boolean): Promise<void> {
    const { sound, speech } = this.config();
    if (sound) await playSound(urgent);
    if (speech) await speak(words);
  }
}
