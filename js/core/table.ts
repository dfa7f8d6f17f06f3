import { digitCount, firstWhere, shortestBetween, toPrecisionOf } from "./numbers";
import { unpack } from "./packed";
import type { TableState } from "./protocol";

/** One row: `tp` and `fp`, and where they exist the effective sizes and the costs by row. */
export type Totals = Record<string, number>;

export class Table {
  readonly sign: number;
  readonly complete: boolean;
  readonly thresholds: Float64Array;
  readonly columns: Record<string, Float64Array> = {};
  readonly last: number;
  /** The number of cases, whatever their weights. */
  readonly cases: number;
  /** How many of them have a label, if not all do. */
  readonly labelled: number | null;
  readonly total: Totals;

  /** `last` is the table before this one, whose thresholds it may share. */
  constructor(
    readonly state: TableState,
    last?: Table,
  ) {
    this.sign = state.sign;
    this.cases = state.cases;
    this.labelled = state.labelled;
    this.complete = state.complete;
    this.thresholds = state.thresholds ? unpack(state.thresholds) : (last as Table).thresholds;
    for (const [name, column] of Object.entries(state.columns)) this.columns[name] = unpack(column);
    this.last = this.thresholds.length - 1;
    this.total = this.totals(this.last);
    this.total.tp += state.detector?.missed ?? 0;
  }

  /** Whether all cases are independent and weigh the same. */
  get isSimple(): boolean {
    return !("size_0" in this.columns);
  }

  /** Whether it has every threshold, with no weights or costs averaged. */
  get isExact(): boolean {
    return this.complete && !("rough" in this.columns);
  }

  /** Whether there are positives and negatives, and their numbers are known. */
  get hasBothClasses(): boolean {
    const { hasUnknown, detector } = this.state;
    return Boolean(this.total.tp && this.total.fp && !hasUnknown && !detector);
  }

  /** Whether a threshold can catch positives, and the rows can show what that costs. */
  get hasTradeOff(): boolean {
    return this.state.detector ? this.columns.tp[this.last] > 0 : this.hasBothClasses;
  }

  /** With some labels, what the flagged rows add up to, or with side 1 the cleared ones. */
  onSide(totals: Totals, side: number): Totals {
    if (!side) return totals;
    const cleared: Totals = {};
    for (const name in totals) cleared[name] = this.total[name] - totals[name];
    return cleared;
  }

  totals(row: number): Totals {
    const totals: Totals = {};
    for (const name in this.columns) totals[name] = this.columns[name][row];
    return totals;
  }

  /** The last row whose own threshold this one flags. */
  rowAt(threshold: number): number {
    const cut = this.complete ? toPrecisionOf(this.state.bits, threshold) : threshold;
    const spared = (row: number) => this.thresholds[row] * this.sign < cut * this.sign;
    return firstWhere(1, this.last + 1, spared) - 1;
  }

  /** The row that is exact for this threshold, unless it falls between two kept rows. */
  exactRow(threshold: number): number | undefined {
    const row = this.rowAt(threshold);
    const isKept = threshold * this.sign >= this.thresholds[row] * this.sign;
    const isKnown = this.complete || row === this.last || isKept || this.sameCounts(row, row + 1);
    return isKnown ? row : undefined;
  }

  nearestKept(threshold: number): number {
    const row = this.rowAt(threshold);
    const [a, b] = [this.thresholds[row], this.thresholds[Math.min(row + 1, this.last)]];
    return Math.abs(a - threshold) <= Math.abs(b - threshold) ? a : b;
  }

  /** A threshold for this row that is easy to quote and sits clear of the scores. */
  shortThreshold(row: number): number {
    const own = this.thresholds[row];
    if (!this.complete || row === 0) return own;
    if (row === this.last) return this.state.everything;
    const next = this.thresholds[row + 1];
    const quarter = next / 4 - own / 4;
    const short = shortestBetween(own + quarter, next - quarter);
    return this.rowAt(short) === row ? short : own;
  }

  /** The shortest threshold in a range for which the counts are known, or else the nearest. */
  shortestWithin(low: number, high: number): number {
    const short = shortestBetween(low, high);
    const row = this.exactRow(short);
    if (row !== undefined) {
      // 0.35 flags a float32 score of 0.35 in NumPy, but not in engines that compare in float64.
      const isPortable = (t: number) => this.thresholds[this.rowAt(t)] * this.sign >= t * this.sign;
      if (!row || isPortable(short)) return short;
      const beside = shortestBetween(this.thresholds[row], this.sign > 0 ? low : high);
      return isPortable(beside) ? beside : this.thresholds[row];
    }
    const [a, b] = [this.rowAt(low), this.rowAt(high)];
    const kept = [...this.thresholds.subarray(Math.min(a, b) + 1, Math.max(a, b) + 1)];
    return kept.sort((x, y) => digitCount(x) - digitCount(y))[0] ?? this.nearestKept(short);
  }

  /** The threshold of the next different row to the right (1) or the left (-1), if any. */
  step(threshold: number, towards: number): number | undefined {
    const from = this.rowAt(threshold);
    const move = -towards * this.sign;
    if (move < 0 && this.exactRow(threshold) === undefined) return this.thresholds[from];
    for (let row = from + move; row >= 0 && row <= this.last; row += move) {
      if (!this.sameCounts(from, row)) return this.shortThreshold(row);
    }
    return undefined;
  }

  private sameCounts(a: number, b: number): boolean {
    const { tp, fp, cases } = this.columns;
    return tp[a] === tp[b] && fp[a] === fp[b] && cases?.[a] === cases?.[b];
  }
}
