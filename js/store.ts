import { type Scale, valueAt } from "./core/axis";
import type { Host } from "./host";
import { type Snapshot, snapshotter } from "./snapshot";
import type { Match, State } from "./state";

/** How long to wait for Python before making do with the kept rows, in milliseconds. */
export const PATIENCE = 1500;

/** Turns the host's state into snapshots, and the user's moves into changes of state. */
export class Store<S extends State = State> {
  now: Snapshot;
  private readonly take = snapshotter();
  private readonly listeners: ((now: Snapshot) => void)[] = [];
  private queued = false;
  private waiting?: ReturnType<typeof setTimeout>;

  constructor(
    readonly host: Host<S>,
    /** Aborted when the view goes away. */
    readonly signal: AbortSignal,
  ) {
    this.now = this.take(host.read());
    host.onChange(() => {
      // One redraw for changes that come together.
      if (!this.queued) queueMicrotask(() => this.refresh(!host.ask));
      this.queued = true;
    });
  }

  subscribe(listener: (now: Snapshot) => void): void {
    this.listeners.push(listener);
    listener(this.now);
  }

  private refresh(makeDo: boolean): void {
    this.queued = false;
    if (this.signal.aborted) return;
    const next = this.take(this.host.read());
    // Until Python answers, the last exact picture stays up with its own threshold.
    if (next.moved && !makeDo && !this.now.moved) {
      this.waiting ??= setTimeout(() => this.refresh(true), PATIENCE);
      return;
    }
    clearTimeout(this.waiting);
    this.waiting = undefined;
    this.now = next;
    for (const listener of this.listeners) listener(next);
  }

  set(changes: Partial<State>): void {
    const { _several, selected } = this.host.read();
    // What was found under other settings no longer holds.
    if ("costs" in changes || "prevalence" in changes)
      Object.assign(changes, { shaded: null, _reason: "" });
    const isMove = _several && "threshold" in changes;
    const _moved = [changes.selected ?? selected, changes.threshold];
    this.host.write((isMove ? { ...changes, _moved } : changes) as Partial<S>);
  }

  /** Move to a share of the way along an axis that is `pixels` long. */
  slide(share: number, pixels: number, scale: Scale = this.now.curve.axis): void {
    const { curve, scenario } = this.now;
    const half = 0.5 / pixels;
    const atEnd = share < half || share > 1 - half;
    const threshold = atEnd
      ? curve.axis.ends[Number(share > 0.5)]
      : scenario.table.shortestWithin(valueAt(scale, share - half), valueAt(scale, share + half));
    this.set({ threshold });
  }

  /** Move to the next different row to the right (1) or the left (-1). */
  step(towards: number): void {
    const threshold = this.now.scenario.table.step(this.now.point.threshold, towards);
    if (threshold !== undefined) this.set({ threshold });
  }

  select(selected: number): void {
    const state = this.host.read();
    if (selected === state.selected) return;
    if (state.match === "threshold") this.set({ selected });
    else {
      const _parked = this.parked();
      this.set({ selected, _parked, threshold: _parked[selected], pinned: null, shaded: null });
    }
  }

  match(match: Match): void {
    this.set({ match, _parked: this.parked() });
  }

  private parked(): number[] {
    // What is on screen may lag behind a typed threshold, or stand in for it.
    const { _parked, selected, threshold, match } = this.host.read();
    return _parked.map((parked, index) => {
      if (index === selected || match === "threshold") return threshold;
      return match === "separate" ? parked : this.now.points[index].threshold;
    });
  }
}
