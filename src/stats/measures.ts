/** The time that lies in at least one of many spans. They are added in the order of their ends. */
export class Coverage {
  length = 0;
  /** The stretches that are covered so far, earliest first. None overlaps another. */
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  add(from: number, to: number): void {
    let [start, end] = [from, to];
    while ((this.ends.at(-1) ?? Number.NEGATIVE_INFINITY) >= start) {
      const [lastStart, lastEnd] = [this.starts.pop() ?? start, this.ends.pop() ?? end];
      this.length -= lastEnd - lastStart;
      [start, end] = [Math.min(start, lastStart), Math.max(end, lastEnd)];
    }
    this.starts.push(start);
    this.ends.push(end);
    this.length += end - start;
  }
}

/** The median of many lengths of time. Only those of the middle second have to be sorted. */
export class Median {
  /** For each whole second, the lengths that fall within it. */
  private readonly bySecond = new Map<number, number[]>();
  private size = 0;

  add(ms: number): void {
    this.bySecond.getOrInsertComputed(Math.floor(ms / 1000), () => []).push(ms);
    this.size++;
  }

  get value(): number | null {
    if (this.size === 0) return null;
    return Math.round((this.nth((this.size - 1) >> 1) + this.nth(this.size >> 1)) / 2);
  }

  private nth(index: number): number {
    let before = 0;
    for (const second of Float64Array.from(this.bySecond.keys()).sort()) {
      const lengths = this.bySecond.get(second) ?? [];
      if (index < before + lengths.length)
        return Float64Array.from(lengths).sort()[index - before] ?? 0;
      before += lengths.length;
    }
    return 0;
  }
}
