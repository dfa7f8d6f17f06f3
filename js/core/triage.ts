// The outcome of two thresholds. roc_widget/choosing/triage.py does the same.
import { type Interval, intervalsAt } from "./intervals";
import { type Cell, measure, type Row, total } from "./metrics";
import { sum } from "./numbers";
import { ratesAt, shareFlagged, wilson, Z_95 } from "./rates";
import type { Scenario } from "./scenario";
import type { Totals } from "./table";

/** These are about the cases that are cleared. Every other metric speaks for the rule-in end. */
export const RULE_OUT = ["recall", "fnr", "npv", "lr_negative"];
export const ZONE_LABELS: Record<string, string> = {
  reviewed: "Cases to review",
  reviewed_share: "Share to review",
};

export interface End extends Row {
  totals: Totals;
}

/** Without a review zone, both ends are the same point. */
export class Triage {
  private readonly intervals: ((metric: string) => Interval | null)[] = [];

  constructor(
    private readonly scenario: Scenario,
    readonly ruleIn: End,
    readonly ruleOut: End = ruleIn,
  ) {}

  get hasZone(): boolean {
    return this.ruleOut !== this.ruleIn;
  }

  endFor(metric: string): End {
    return RULE_OUT.includes(metric) ? this.ruleOut : this.ruleIn;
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
    if (metric in ZONE_LABELS) return metric === "reviewed" ? reviewed : reviewed / total(ruleIn);
    const cells = (["tp", "fn", "fp", "tn"] as const).map((cell) => this.costOf(cell));
    return sum(cells) + reviewed * (this.scenario.costs.review ?? 0);
  }

  interval(metric: string): Interval | null {
    if (metric in ZONE_LABELS)
      return this.ofReviews(metric === "reviewed" ? total(this.ruleIn) : 1);
    if (metric === "cost" && this.hasZone) return null;
    const end = this.endFor(metric);
    const place = Number(end === this.ruleIn);
    this.intervals[place] ??= intervalsAt(this.scenario, end, end.totals);
    return this.intervals[place](metric);
  }

  private ofReviews(unit: number): Interval {
    const { table, prevalence } = this.scenario;
    const rates = ratesAt(this.ruleOut.totals, table.total, table.sampling);
    const size =
      prevalence === null || !this.scenario.isRescaled
        ? shareFlagged(rates)[1]
        : 1 / (prevalence ** 2 / rates.sizes[0] + (1 - prevalence) ** 2 / rates.sizes[1]);
    const end = (z: number) => wilson(this.value("reviewed_share"), size, z) * unit;
    return [end(-Z_95), end(Z_95)];
  }
}
