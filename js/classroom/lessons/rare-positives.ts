import { bestRows } from "../../core/best";
import { count, percent } from "../../core/format";
import { measure } from "../../core/metrics";
import { group, h, type View, write } from "../../dom";
import type { Snapshot } from "../../snapshot";
import { panelGrid } from "../../views/panels";
import { costControls, prevalenceControl } from "../../views/settings";
import { tiles } from "../../views/tiles";
import { masked } from "../../wording/words";
import { type Lesson, levers, onceMoved, right, term, type Verdict, wrong } from "../lesson";
import { wayTo } from "./phrases";

const RARE = 0.05;
/** The bottom of the cost curve is too flat to ask for its very lowest point. */
const NEAR_ENOUGH = 0.01;

function uselessModel(): View {
  const el = h("p", "rw-useless");
  return {
    el,
    update(now) {
      const accuracy = masked(now, percent(measure("accuracy", now.scenario.row(0))));
      write(el, `A useless model that flags nothing has an accuracy of ${accuracy}.`);
    },
  };
}

function judge(now: Snapshot): Verdict {
  const { scenario, point } = now;
  if ((scenario.prevalence ?? 1) > RARE)
    return wrong("First drag the prevalence down to 5% or less. Which chart stays put?");
  if (!((scenario.costs.fp ?? 1) > 0 && (scenario.costs.fn ?? 1) > 0))
    return wrong("Give both mistakes a cost above zero.");
  const best = bestRows(scenario, "cost");
  const lowest = scenario.row(best[0]).cost;
  if (point.cost - lowest > NEAR_ENOUGH * lowest)
    return wrong(`A cost of ${count(point.cost)} is not the lowest. ${wayTo(now, best)}`);
  const place =
    count(point.cost) === count(lowest) ? "the lowest" : `close to the lowest, ${count(lowest)}`;
  const among = scenario.table.complete ? "" : " among the thresholds that this page has";
  const beaten = measure("accuracy", point) < measure("accuracy", scenario.row(0));
  const moral = beaten ? "Flagging nothing is more accurate, yet costs more. " : "";
  return right(
    `A cost of ${count(point.cost)} is ${place}${among}. ${moral}Now change the cost of a miss.`,
  );
}

export const rarePositives: Lesson = {
  title: "Rare positives and costs",
  text: ({ positive }) => [
    `${term("Prevalence")} is the share of cases that are really ${positive}. Suppose it were lower: drag it down.`,
    "The ROC curve stays put. The next chart, precision against recall, collapses: false alarms swamp the few real cases.",
    `${term("Accuracy")}, the share of right decisions, then flatters a model that flags nothing. So give each mistake a ${term("cost")}, and seek the lowest total.`,
  ],
  build: (session, signal, { positive }) => ({
    stage: [
      group(
        "rw-knobs",
        costControls(session, { fp: "false alarm", fn: "miss" }),
        group("rw-levers", prevalenceControl(session, false), ...levers(session, signal)),
        tiles(session),
        uselessModel(),
      ),
      panelGrid(session, signal),
    ],
    task: `Make ${positive} cases rare: 5% or less. Then find the threshold with the lowest cost.`,
    check: onceMoved(session, judge),
  }),
};
