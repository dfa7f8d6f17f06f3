// One widget in the browser: its snapshot and the user's moves. All its views share this.
import { type Scale, shareOf, valueAt } from "./core/axis";
import type { Matched, State } from "./core/protocol";
import { type Costs, UNIT_COSTS } from "./core/scenario";
import type { Host } from "./host";
import { type Snapshot, snapshotter, standingMatch } from "./snapshot";
import { isMatched, slotOf, thresholdOf } from "./state";

/** How long to wait for Python before making do with the kept rows, in milliseconds. */
export const PATIENCE = 1500;

export const HANDLES = ["threshold", "review_from"] as const;
export type Handle = (typeof HANDLES)[number];

export class Session {
  now: Snapshot;
  /** What these settings were when last in use, to bring them back. */
  readonly last = {
    costs: { ...UNIT_COSTS } as Costs,
    prevalence: null as number | null,
    reviewFrom: null as number | null,
  };
  private readonly take = snapshotter();
  private readonly listeners = new Set<(now: Snapshot) => void>();
  private queued = false;
  private lit: number | null = null;
  private waiting?: ReturnType<typeof setTimeout>;

  constructor(readonly host: Host) {
    this.now = this.take(host.read());
    host.onChange(() => {
      // One redraw for changes that come together.
      if (!this.queued) queueMicrotask(() => this.refresh(!host.ask));
      this.queued = true;
    });
    this.remember();
  }

  subscribe(listener: (now: Snapshot) => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.listeners.add(listener);
    signal.addEventListener("abort", () => this.listeners.delete(listener));
    listener(this.now);
  }

  private refresh(makeDo: boolean): void {
    this.queued = false;
    const next = { ...this.take(this.host.read()), lit: this.lit };
    if (next.moved && !makeDo && !this.now.moved && next.curves === this.now.curves) {
      // Until Python answers, the last exact picture stays up, and says that it is waiting.
      this.waiting ??= setTimeout(() => this.refresh(true), PATIENCE);
      this.show({ ...this.now, awaited: thresholdOf(next.state) });
      return;
    }
    clearTimeout(this.waiting);
    this.waiting = undefined;
    this.show(next);
  }

  private show(now: Snapshot): void {
    this.now = now;
    this.remember();
    for (const listener of this.listeners) listener(now);
  }

  private remember(): void {
    const { costs, prevalence, review_from } = this.now.state;
    this.last.reviewFrom = review_from ?? this.last.reviewFrom;
    // Costs by row can be brought back only from Python.
    if (costs && !Object.values(costs).includes(null)) this.last.costs = costs;
    this.last.prevalence = prevalence ?? this.last.prevalence;
  }

  get threshold(): number {
    return thresholdOf(this.host.read());
  }

  /** Make changes, and put the slider at a threshold. */
  move(threshold: number, changes: Partial<State> = {}): void {
    const next = { ...this.host.read(), ...changes };
    const start = next.review_from ?? threshold;
    const isPushed = (threshold - start) * this.now.scenario.table.sign < 0;
    // Where curves are matched, a threshold means nothing without the curve that it is on.
    this.host.write({
      ...(isMatched(next) && { selected: next.selected }),
      ...changes,
      ...(isPushed && { review_from: threshold }),
      threshold,
      _thresholds: next._thresholds.with(slotOf(next), threshold),
    });
  }

  /** Move one handle. It pushes the other ahead of it. */
  put(handle: Handle, value: number): void {
    if (handle === "threshold") this.move(value);
    else if ((this.threshold - value) * this.now.scenario.table.sign < 0)
      this.move(value, { review_from: value });
    else this.host.write({ review_from: value });
  }

  /** Where a handle is drawn. */
  at(handle: Handle): number {
    const { outcome, awaited } = this.now;
    if (handle === "threshold") return awaited ?? outcome.ruleIn.threshold;
    return (awaited === null ? null : this.host.read().review_from) ?? outcome.ruleOut.threshold;
  }

  /** The handle to take for a press at a share of the way along an axis. */
  nearest(share: number, scale: Scale = this.now.curve.axis): Handle {
    const [into, out] = HANDLES.map((handle) => shareOf(scale, this.at(handle)));
    const isBefore = (share - (into + out) / 2) * this.now.scenario.table.sign < 0;
    return this.now.outcome.hasZone && isBefore ? "review_from" : "threshold";
  }

  /** Move to a share of the way along an axis that is `pixels` long. */
  slide(share: number, pixels: number, scale?: Scale, handle: Handle = "threshold"): void {
    const [{ axis }, { table }] = [this.now.curve, this.now.scenario];
    const half = 0.5 / pixels;
    const [low, high] = [share - half, share + half].map((end) => valueAt(scale ?? axis, end));
    const atEnd = share < half || share > 1 - half;
    this.put(handle, atEnd ? axis.ends[Number(share > 0.5)] : table.shortestWithin(low, high));
  }

  /** Move to the next different row to the right (1) or the left (-1). */
  step(towards: number, handle: Handle = "threshold"): void {
    const threshold = this.now.scenario.table.step(this.at(handle), towards);
    if (threshold !== undefined) this.put(handle, threshold);
  }

  /** roc_widget/model/changes.py selects and matches in the same way. */
  select(selected: number): void {
    const state = this.host.read();
    const changes = { selected, _back_to_all: false };
    if (state.match === "threshold" || selected === state.selected) this.host.write(changes);
    else
      this.move(this.current(selected), {
        ...changes,
        ...(isMatched(state) && { _matched: standingMatch(state) ?? this.matched() }),
        pinned: null,
        _pinned_from: null,
        shaded: null,
      });
  }

  private matched(): Matched {
    const { match, prevalence, selected: leader, _data } = this.host.read();
    const thresholds = this.now.points.map((_, index) => this.current(index));
    return { match, prevalence, leader, thresholds, version: _data.version };
  }

  /** `own` gives some curves new thresholds of their own. */
  match(match: State["match"], own: (number | undefined)[] = [], more: Partial<State> = {}): void {
    const state = this.host.read();
    const all = state._data.kind.has_all ? state._data.curves.length - 1 : undefined;
    const changes: Partial<State> = { match, ...more };
    // All rows together have a point only while they share a threshold.
    if (match !== "threshold" && state.selected === all)
      Object.assign(changes, { selected: 0, _back_to_all: true });
    else if (match === "threshold" && state._back_to_all)
      Object.assign(changes, { selected: all, _back_to_all: false });
    if (match === "separate") {
      const _thresholds = state._thresholds.map((last, at) => own[at] ?? last ?? this.current(at));
      this.move(_thresholds[changes.selected ?? state.selected], { ...changes, _thresholds });
    } else {
      // The shared threshold comes back as it was. Other matches follow the selected curve's.
      this.move(match === "threshold" ? thresholdOf({ ...state, match }) : this.threshold, changes);
    }
  }

  /** The threshold in force on a curve. What is on screen may stand in for a typed one. */
  private current(index: number): number {
    const { match, selected, _thresholds } = this.host.read();
    if (index === selected || match === "threshold") return this.threshold;
    return (match === "separate" ? _thresholds[index] : null) ?? this.now.points[index].threshold;
  }

  light(curve: number | null): void {
    this.lit = curve;
    this.show({ ...this.now, lit: curve });
  }
}
