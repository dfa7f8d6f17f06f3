// Search every threshold, or every pair. roc_widget/choosing/search.py does the same.
import { bestRows, type Goal, ROUNDING, within } from "./best";
import { Tests } from "./confidence";
import { GOALS, measure } from "./metrics";
import type { Limit } from "./protocol";
import type { Scenario } from "./scenario";
import { RULE_OUT, Triage, ZONE_LABELS } from "./triage";

/** The row of the threshold, and that of the review zone's start. Without a zone they are one. */
export type Choice = [ruleIn: number, ruleOut: number];

interface Terms extends Goal {
  zone: boolean;
  cases: number;
  /** With confidence, the chance of being wrong that each limit may take. */
  risk: number | null;
  /** Pretend to have this many times the cases, for the tests of the limits. */
  scale: number;
}

export class Search {
  readonly tests: Tests | null;
  /** With confidence, the rows that pass: for the threshold, and then for the zone's start. */
  readonly qualifying: boolean[][] = [];

  constructor(
    readonly scenario: Scenario,
    readonly terms: Terms,
  ) {
    const { zone, cases, risk, scale, limits } = terms;
    const tests = risk && limits.length ? new Tests(scenario, cases, risk, scale) : null;
    this.tests = tests;
    for (const isRuleOut of zone ? [false, true] : [false]) {
      const each = tests && this.limitsOf(isRuleOut).map((limit) => tests.passing(limit));
      if (each) this.qualifying.push(scenario.rows.map((_, row) => each.every((one) => one[row])));
    }
  }

  with(changes: Partial<Terms>): Search {
    return new Search(this.scenario, { ...this.terms, ...changes });
  }

  private limitsOf(isRuleOut: boolean): Limit[] {
    const { limits, zone } = this.terms;
    return limits.filter(
      ({ metric }) =>
        !(metric in ZONE_LABELS) && (!zone || RULE_OUT.includes(metric) === isRuleOut),
    );
  }

  /** `sign` is 1 to seek the highest value and -1 the lowest; by default, the better. */
  best(sign = GOALS[this.terms.metric]?.better ?? -1): Choice | undefined {
    if (this.terms.zone) return this.bestPair(sign);
    const { fp } = this.scenario.table.columns;
    const tied = bestRows(this.scenario, this.terms, sign, this.qualifying[0]);
    // The first flags fewest, unless a later one finds more for the same false alarms.
    const row = tied.findLast((other) => fp[other] === fp[tied[0]]);
    return row === undefined ? undefined : [row, row];
  }

  /** What each row adds to a pair's merit, as one end of it. */
  private merits(isRuleOut: boolean, sign: number): number[] {
    const {
      scenario,
      terms: { metric },
    } = this;
    const allowed = within(scenario, this.limitsOf(isRuleOut));
    const isOwn = metric in GOALS && RULE_OUT.includes(metric) === isRuleOut;
    const cells = isRuleOut ? (["tp", "fn"] as const) : (["fp", "tn"] as const);
    return scenario.rows.map((row, index) => {
      const cost = (place: number) =>
        scenario.costOf(cells[place], row, scenario.table.totals(index));
      const value = metric === "cost" ? cost(0) + cost(1) : isOwn ? GOALS[metric].compute(row) : 0;
      const qualifies = this.qualifying[Number(isRuleOut)]?.[index] ?? true;
      return qualifies && allowed(row) && !Number.isNaN(value) ? value * sign : -Infinity;
    });
  }

  private bestPair(sign: number): Choice | undefined {
    const {
      scenario,
      terms: { metric },
    } = this;
    const everyone = scenario.table.total.tp + scenario.table.total.fp;
    const perReview =
      metric === "cost" ? (scenario.costs.review ?? 0) : Number(metric in ZONE_LABELS);
    const size =
      metric === "cost"
        ? scenario.costSize + Math.abs(perReview) * everyone
        : perReview
          ? everyone
          : 1;
    // Among equals, the fewest reviews win, and then the fewest flagged.
    const nudge = (size * 1e-10) / everyone;
    const flagged = scenario.rows.map((row) => measure("flagged", row));
    const toll = (row: number) => flagged[row] * (nudge - sign * perReview);
    const into = this.merits(false, sign).map(
      (merit, row) => merit + toll(row) - (flagged[row] * nudge) / 1000,
    );
    const room = this.capacity(everyone) + everyone * ROUNDING;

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

  private capacity(everyone: number): number {
    const capacities = this.terms.limits.map(({ metric, bound }) => {
      if (metric !== "reviewed_share") return metric === "reviewed" ? bound : Infinity;
      // An empty zone holds nobody, whatever the population.
      return Math.max(this.tests?.mostReviewed(bound) ?? bound, Math.min(bound, 0)) * everyone;
    });
    return Math.min(...capacities);
  }

  /** Net benefit changes within a gap, and its limit was checked at the score itself. */
  outcome(choice: Choice): Triage {
    const { scenario, terms } = this;
    const { table } = scenario;
    const onScore = [terms, ...terms.limits].some(({ metric }) => metric === "net_benefit");
    const [ruleIn, ruleOut] = choice.map((row) => ({
      ...scenario.row(row, onScore ? table.thresholds[row] : table.shortThreshold(row)),
      totals: table.totals(row),
    }));
    return new Triage(scenario, ruleIn, terms.zone ? ruleOut : ruleIn);
  }
}
