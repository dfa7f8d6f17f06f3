// What thresholds lead to. roc_widget/choosing/outcome.py is its twin.

import { type Interval, Intervals } from "./intervals";
import {
  type Cell,
  cellsOf,
  cleared,
  everyone,
  flagged,
  METRICS,
  measure,
  type Row,
} from "./metrics";
import { sum } from "./numbers";
import { RULE_OUT, WIDE, ZONE_LABELS } from "./protocol";
import type { Scenario } from "./scenario";
import type { Totals } from "./table";

export const isShare = (metric: string): boolean =>
  metric === "reviewed_share" || Boolean(METRICS[metric]?.is_share);

export interface End extends Row {
  totals: Totals;
}

/** Without a review zone, both ends are the same point. */
export class Outcome {
  private readonly intervals = new Map<End, Intervals>();

  constructor(
    readonly scenario: Scenario,
    readonly ruleIn: End,
    readonly ruleOut: End = ruleIn,
    /** Whether a search of this table picked the thresholds, which intervals then allow for. */
    readonly searched = false,
  ) {}

  get hasZone(): boolean {
    return this.ruleOut !== this.ruleIn;
  }

  endFor(metric: string): End {
    return [...RULE_OUT, "fn", "tn"].includes(metric) ? this.ruleOut : this.ruleIn;
  }

  /** What the cases that end up in a cell cost. A review decides each case rightly. */
  costOf(cell: Cell): number {
    const end = cell === "tp" || cell === "fn" ? this.ruleOut : this.ruleIn;
    return this.scenario.costOf(cell, end, end.totals);
  }

  value(metric: string): number {
    const { ruleIn, ruleOut } = this;
    const isOfBoth = metric in ZONE_LABELS || (metric === "cost" && this.hasZone);
    if (!isOfBoth) return measure(metric, this.endFor(metric));
    const reviewed = measure("flagged", ruleOut) - measure("flagged", ruleIn);
    if (metric in ZONE_LABELS)
      return metric === "reviewed" ? reviewed : reviewed / everyone(ruleIn);
    const cells = (["tp", "fn", "fp", "tn"] as const).map((cell) => this.costOf(cell));
    return sum(cells) + reviewed * (this.scenario.costs.review ?? 0);
  }

  /** Whether the data tells a metric's value. */
  isTold(metric: string): boolean {
    return !Number.isNaN(this.value(metric)) && !this.rangeIfVague(metric);
  }

  /** Whether any of these cells lies on a side where some rows have no label. */
  isEstimate(cells: readonly Cell[], { totals }: End): boolean {
    const { table } = this.scenario;
    if (table.labelled === null) return false;
    return cells.some((cell) => {
      const side = table.onSide(totals, Number(cell.endsWith("n")));
      return side.tp_labelled + side.fp_labelled < side.cases - 1e-6;
    });
  }

  /** For an estimate of a metric or a cell that says too little to be shown, its interval. */
  rangeIfVague(name: string): Interval | null {
    const end = this.endFor(name);
    if (name === "cost" || !this.isEstimate(cellsOf(name), end)) return null;
    if (name in METRICS) {
      const [low, high] = this.interval(name) ?? [];
      if (low === undefined || high === undefined) return null;
      const isVague = high - low > WIDE * Math.max(low, 1) || Number.isNaN(this.value(name));
      return isVague ? [low, high] : null;
    }
    const [share, side] = name.endsWith("p") ? ["precision", flagged(end)] : ["npv", cleared(end)];
    const ends = this.interval(share)?.map((one) => (name[0] === "t" ? one : 1 - one) * side);
    if (!ends) return null;
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    return high - low <= Math.min(end[name as Cell], WIDE * side) ? null : [low, high];
  }

  /** The 95% interval. A count of these very cases has none. */
  interval(metric: string): Interval | null {
    if (metric === "flagged" || metric === "reviewed") return null;
    if (metric === "cost" && this.value("reviewed")) return null;
    const end = metric in ZONE_LABELS ? this.ruleOut : this.endFor(metric);
    const intervals = this.intervals.get(end) ?? new Intervals(this.scenario, end, this.searched);
    this.intervals.set(end, intervals);
    if (!(metric in ZONE_LABELS)) return intervals.of(metric);
    const size = end.totals.size_flagged ?? this.scenario.table.cases;
    return intervals.ofShare(this.value(metric), size);
  }
}
