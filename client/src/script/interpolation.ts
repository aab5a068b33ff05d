import { entry, isTable, mapTable, type Table } from "./tables.js";

export interface InterpolationOptions {
  /** How far behind the server to draw. 100 ms by default, and at least two ticks. */
  delayMs?: number;
  /** The keys, at any depth, whose numbers are interpolated. By default "x", "y" and "z". */
  fields?: readonly string[];
  /** The keys whose numbers are angles in radians. They turn by the shorter way. */
  angles?: readonly string[];
  /** If a field changes by more than this in one tick, its table jumps, as at a respawn. */
  maxStep?: number;
}

/** A part of the state, as it was a short time ago. */
export interface Interpolated<Value> {
  /** The interpolated value. Read it each time that you draw. */
  readonly value: Value;
  /** Stops recording the state. */
  stop(): void;
}

interface Sample<Value> {
  /** The room's time. */
  readonly ms: number;
  readonly value: Value;
}

/** An update that is later than this means that the room's clock has stopped for a while. */
const longestJitterMs = 500;
/** When updates come late, the local clock moves back by this fraction of each delay. */
const slowdownRate = 0.05;

/**
 * The recent values of a part of the state. Their times come from their ticks, not their arrival.
 */
export class Timeline<Value> {
  #samples: Sample<Value>[] = [];
  /** The local time at which the room's time 0 would have arrived. */
  #offsetMs = 0;
  #tickMs = 0;

  constructor(private readonly options: InterpolationOptions = {}) {}

  add(tick: number, tickMs: number, value: Value, arrivedAt: number): void {
    const ms = tick * tickMs;
    // A crash sets the room back, and a reload may change the length of its ticks.
    const hasRestarted = tickMs !== this.#tickMs || ms < (this.#samples.at(-1)?.ms ?? 0);
    if (hasRestarted) this.#samples = [];
    this.#tickMs = tickMs;

    const lateMs = arrivedAt - ms - this.#offsetMs;
    const isJitter = !hasRestarted && lateMs > 0 && lateMs < longestJitterMs;
    this.#offsetMs += isJitter ? lateMs * slowdownRate : lateMs;

    // A tick without an update had the same value as the tick before it.
    const last = this.#samples.at(-1);
    if (last && ms - last.ms > 1.5 * tickMs) this.#samples.push({ ...last, ms: ms - tickMs });
    this.#samples.push({ ms, value });
    const oldestMs = ms - this.#delayMs - longestJitterMs;
    while (this.#samples[1] && this.#samples[1].ms < oldestMs) this.#samples.shift();
  }

  /** Returns the value to draw at this local time. It never extrapolates past the newest value. */
  at(now: number): Value | undefined {
    const ms = now - this.#offsetMs - this.#delayMs;
    const next = this.#samples.findIndex((sample) => sample.ms > ms);
    const [from, to] = [this.#samples[next - 1], this.#samples[next]];
    if (!from || !to) return (to ?? this.#samples.at(-1))?.value;
    return this.#blend(from.value, to.value, (ms - from.ms) / (to.ms - from.ms)) as Value;
  }

  get #delayMs(): number {
    return this.options.delayMs ?? Math.max(100, 2 * this.#tickMs);
  }

  get #fields(): readonly string[] {
    return this.options.fields ?? ["x", "y", "z"];
  }

  #blend(from: unknown, to: unknown, share: number, key?: string): unknown {
    if (from === to) return from;
    if (typeof from === "number" && typeof to === "number") {
      const change = to - from;
      if (key !== undefined && this.options.angles?.includes(key)) {
        return from + share * Math.atan2(Math.sin(change), Math.cos(change));
      }
      return key === undefined || this.#fields.includes(key) ? from + share * change : from;
    }
    if (!isTable(from) || !isTable(to) || this.#jumps(from, to)) return from;
    return mapTable(from, (value, inner) => this.#blend(value, entry(to, inner), share, inner));
  }

  #jumps(from: Table, to: Table): boolean {
    const { maxStep = Infinity } = this.options;
    return this.#fields.some((field) => {
      const [one, other] = [entry(from, field), entry(to, field)];
      const areNumbers = typeof one === "number" && typeof other === "number";
      return areNumbers && Math.abs(other - one) > maxStep;
    });
  }
}
