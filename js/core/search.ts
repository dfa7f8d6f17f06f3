// Search every threshold, or every pair. roc_widget/choosing/search.py does the same.
import { bestRows, within } from "./best";
import { GOALS, measure } from "./metrics";
import { shortestBetween } from "./numbers";
import { Outcome } from "./outcome";
import { type Goal, type Limit, ROUNDING, RULE_OUT, ZONE_LABELS } from "./protocol";
import type { Scenario } from "./scenario";

/** The row of the threshold, and that of the review zone's start. Without a zone they are one. */
export type Choice = [ruleIn: number, ruleOut: number];

interface Terms extends Pick<Goal, "metric" | "limits"> {
  zone: boolean;
}

export class Search {
  constructor(
    readonly scenario: Scenario,
    readonly terms: Terms,
  ) {}

  private get metric(): string {
    return this.terms.metric;
  }

  get better(): number {
    return GOALS[this.terms.metric]?.better ?? -1;
  }

  with(changes: Partial<Terms>): Search {
    return new Search(this.scenario, { ...this.terms, ...changes });
  }

  private limitsOf(isRuleOut: boolean): Limit[] {
    const limits = this.terms.limits.filter(({ metric }) => !(metric in ZONE_LABELS));
    return limits.filter(({ metric }) => RULE_OUT.includes(metric) === isRuleOut);
  }

  /** `sign` is 1 to seek the highest value and -1 the lowest; by default, the better. */
  best(sign = this.better): Choice | undefined {
    if (this.terms.zone) return this.bestPair(sign);
    const { fp } = this.scenario.table.columns;
    const tied = bestRows(this.scenario, this.terms.metric, this.terms.limits, sign);
    // The first flags fewest, unless a later one finds more for the same false alarms.
    const row = tied.findLast((other) => fp[other] === fp[tied[0]]);
    return row === undefined ? undefined : [row, row];
  }

  /** What each row adds to a pair's merit, as one end of it. */
  private merits(isRuleOut: boolean, sign: number): number[] {
    const { scenario, metric } = this;
    const allowed = within(scenario, this.limitsOf(isRuleOut));
    const isOwn = metric in GOALS && RULE_OUT.includes(metric) === isRuleOut;
    const cells = isRuleOut ? (["tp", "fn"] as const) : (["fp", "tn"] as const);
    return scenario.rows.map((row, index) => {
      const cost = (place: number) =>
        scenario.costOf(cells[place], row, scenario.table.totals(index));
      const value = metric === "cost" ? cost(0) + cost(1) : isOwn ? GOALS[metric].compute(row) : 0;
      return allowed(row) && !Number.isNaN(value) ? value * sign : -Infinity;
    });
  }

  private bestPair(sign: number): Choice | undefined {
    const { scenario, metric } = this;
    const everyone = scenario.total;
    const perReview =
      metric === "cost" ? (scenario.costs.review ?? 0) : Number(metric in ZONE_LABELS);
    const size = (metric === "cost" ? scenario.costSize : 0) + Math.abs(perReview) * everyone || 1;
    // Among equals, the fewest reviews win, and then the fewest flagged.
    const nudge = (size * 1e-10) / everyone;
    const flagged = scenario.rows.map((row) => measure("flagged", row));
    const toll = (row: number) => flagged[row] * (nudge - sign * perReview);
    const into = this.merits(false, sign).map(
      (merit, row) => merit + toll(row) - (flagged[row] * nudge) / 1000,
    );
    const room = this.capacity + everyone * ROUNDING;

    let best: { merit: number; choice?: Choice } = { merit: -Infinity };
    // The rule-in rows that are within the capacity and that no later one beats, the best first.
    const window: number[] = [];
    this.merits(true, sign).forEach((own, row) => {
      while (window.length && into[window[window.length - 1]] < into[row]) window.pop();
      window.push(row);
      while (window.length && flagged[window[0]] < flagged[row] - room) window.shift();
      const merit = into[window[0]] + (own - toll(row));
      if (merit > best.merit) best = { merit, choice: [window[0], row] };
    });
    return best.choice;
  }

  /** The most cases that the zone may hold. */
  private get capacity(): number {
    const limits = this.terms.limits.filter(({ metric }) => metric in ZONE_LABELS);
    const unitOf = ({ metric }: Limit) => (metric === "reviewed" ? 1 : this.scenario.total);
    return Math.min(...limits.map((limit) => limit.bound * unitOf(limit)));
  }

  /** Net benefit changes within a gap, so go towards the score until its limits hold. */
  private threshold(row: number): number {
    const [{ scenario }, { table }] = [this, this.scenario];
    const limits = this.terms.limits.filter(({ metric }) => metric === "net_benefit");
    const isAllowed = within(scenario, limits);
    let threshold = table.shortThreshold(row);
    for (let step = 0; row && step < 60 && !isAllowed(scenario.row(row, threshold)); step++) {
      const gap = table.thresholds[row] - threshold;
      threshold = shortestBetween(threshold + gap / 2, threshold + (gap * 3) / 4);
    }
    return threshold;
  }

  outcome(choice: Choice): Outcome {
    const { scenario } = this;
    const [ruleIn, ruleOut] = choice.map((row) => ({
      ...scenario.row(row, this.threshold(row)),
      totals: scenario.table.totals(row),
    }));
    return new Outcome(scenario, ruleIn, this.terms.zone ? ruleOut : ruleIn);
  }
}
