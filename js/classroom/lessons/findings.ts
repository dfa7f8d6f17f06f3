// What a right answer has shown. Each is worked out from the student's own threshold.
import { bestRows } from "../../core/best";
import { flagged } from "../../core/metrics";
import type { Outcome } from "../../core/outcome";
import { Scenario, UNIT_COSTS } from "../../core/scenario";
import type { Snapshot } from "../../snapshot";
import { cases, figure, named } from "../../wording/words";

/** A gap between two rates has grown if it is this much wider. */
const GROWN = 0.03;

function aboutCosts(now: Snapshot): string {
  const { scenario, point } = now;
  const even = new Scenario(scenario.table, UNIT_COSTS, scenario.prevalence, false);
  const sizes = bestRows(even, "cost").map((row) => flagged(even.row(row)));
  const made = `Your misses come to ${cases(now, point.fn)}, and your false alarms to ${cases(now, point.fp)}.`;
  const isMore = Math.min(...sizes) > flagged(point);
  const isFewer = Math.max(...sizes) < flagged(point);
  if (!isMore && !isFewer)
    return `${made} About the same would be best if both cost the same, so this data cannot show costs moving the threshold.`;
  const other = sizes[0] ? `${isMore ? "more" : "fewer"} cases` : "nothing";
  return `${made} If both cost the same, it would be best to flag ${other}. The costs decide, and not the model.`;
}

function aboutFairness(now: Snapshot): string {
  const [own, other] = [now.state.selected, 1 - now.state.selected];
  const [mine, theirs] = [now.outcomes[own], now.outcomes[other]];
  const before = now.outcomeAt(own, theirs.ruleIn.threshold, null) ?? mine;
  const gap = (metric: string, one: Outcome) => Math.abs(one.value(metric) - theirs.value(metric));
  const grown = ["precision", "fpr"].find((name) => gap(name, mine) > gap(name, before) + GROWN);
  if (mine.value("flagged") === before.value("flagged"))
    return "That is the shared threshold, so nothing had to be given up.";
  const price = "The same score now gets different answers";
  if (!grown)
    return `${price}. The gaps in precision and in false alarms have hardly grown, if at all, so this data shows no conflict between the rates.`;
  const [a, b] = [mine, theirs].map((one) => figure(now, grown, one.value(grown), one));
  return `${price}, and the gap in ${named(grown, now)} has grown: ${a} against ${b}. Which should be equal is a question of values.`;
}

export const FINDINGS = { costs: aboutCosts, fairness: aboutFairness };
