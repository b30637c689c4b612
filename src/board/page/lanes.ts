import { dotted } from "../../sessions/labels.ts";
import { STATES, type State } from "../../sessions/session.ts";
import { formatSpan, formatState, plain } from "../../sessions/words.ts";
import type { Lane, Timeline } from "../../stats/timeline.ts";
import { element, find } from "./dom.ts";
import { formatClock } from "./labels.ts";

const MINUTE = 60_000;
const TICK_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180];
const MAX_TICKS = 9;
const LEGEND: Partial<Record<State, string>> = {
  blocked: "waiting for you",
  errored: "failed",
  done: "finished",
};

export function showTimeline({ from: midnight, to, lanes, omitted }: Timeline): void {
  find("#today").hidden = lanes.length === 0;
  // The axis begins with the day's first session, not with an empty night.
  const from = Math.min(to - 5 * MINUTE, ...lanes.map((lane) => lane.spans[0]?.from ?? to));
  const step =
    (TICK_MINUTES.find((minutes) => (to - from) / (minutes * MINUTE) <= MAX_TICKS) ?? 180) * MINUTE;
  const steps = Array.from(
    { length: Math.ceil((to - midnight) / step) },
    (_, index) => midnight + index * step,
  );
  const ticks = steps.filter((at) => at >= from && at < to - step / 3);
  const percent = (ms: number): string => `${(ms / (to - from)) * 100}%`;
  const placed = (mark: HTMLElement, at: number): HTMLElement => {
    mark.style.left = percent(at - from);
    return mark;
  };

  const spanOf = (span: Lane["spans"][number]): HTMLElement => {
    const bar = placed(element("span", "span"), span.from);
    bar.style.width = percent(span.to - span.from);
    bar.dataset.state = span.state;
    bar.title = dotted(
      formatClock(span.from),
      formatState(span),
      span.caption,
      formatSpan(span.to - span.from),
    );
    return bar;
  };
  const rows = lanes.map(({ number, name, project, agent, spans, waitedMs }) => {
    const label = Object.assign(element("span", "", `${number} ${plain(name ?? project)}`), {
      title: `${plain(project)} · ${agent}`,
    });
    const track = element(
      "div",
      "track",
      ...ticks.map((at) => placed(element("span", "tick"), at)),
      ...spans.map(spanOf),
    );
    return element(
      "div",
      "lane",
      label,
      track,
      element("span", "", waitedMs > 0 ? formatSpan(waitedMs) : "–"),
    );
  });
  const hours = element(
    "div",
    "track",
    ...ticks.map((at) => placed(element("span", "", formatClock(at)), at)),
  );
  const axis = element(
    "div",
    "lane axis",
    element("span", ""),
    hours,
    element("span", "", "Waited"),
  );
  find("#lanes").replaceChildren(
    axis,
    ...rows,
    ...(omitted ? [element("p", "more", `and ${omitted} more that waited less`)] : []),
  );

  const used = new Set(lanes.flatMap((lane) => lane.spans.map((span) => span.state)));
  const keys = STATES.filter((state) => used.has(state)).map((state) => {
    const key = element("li", "", LEGEND[state] ?? state);
    key.dataset.state = state;
    return key;
  });
  find("#legend").replaceChildren(...keys);
}
