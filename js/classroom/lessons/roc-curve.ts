import { bestRows } from "../../core/best";
import { counted, percent } from "../../core/format";
import { measure } from "../../core/metrics";
import { group, h, type View, write } from "../../dom";
import { panelGrid } from "../../views/panels";
import { tiles } from "../../views/tiles";
import { dotStrip } from "../dots";
import { type Lesson, levers, onceMoved, right, term, type Words, wrong } from "../lesson";
import { wayTo } from "./phrases";

/** Says which way the curve's last step went, and why. */
function lastStep({ positive, negative }: Words): View {
  const [arrow, why] = [h("strong"), h("span")];
  return {
    el: h("p", "rw-step", arrow, why),
    update({ point, scenario }) {
      const row = Number(point.source);
      const before = scenario.row(Math.max(row - 1, 0));
      const [up, right] = [point.tp - before.tp, point.fp - before.fp];
      const cases = [counted(up, `${positive} case`), counted(right, `${negative} case`)];
      const flagged = cases.filter((_, nth) => [up, right][nth]).join(" and ");
      write(arrow, up && right ? "↗ Diagonal" : up ? "↑ Up" : right ? "→ Right" : "The start");
      const tie = up && right ? ", tied at the same score" : "";
      write(why, row ? `The last step flagged ${flagged}${tie}.` : "Nothing is flagged yet.");
    },
  };
}

export const rocCurve: Lesson = {
  title: "The ROC curve is every threshold at once",
  text: ({ positive, negative, higher }) => [
    `Each threshold is a point. Its height is the ${term("recall")}. Its distance to the right is the ${term("false positive rate")}: the share of ${negative} cases that we flag.`,
    `Press ${higher ? "←" : "→"} to flag the next score. The point goes ${term("up")} for a ${positive} case and ${term("right")} for a ${negative} one. Cases that share a score go together, so it may go ${term("diagonally")}.`,
    `Its trail is the ${term("ROC curve")} (receiver operating characteristic). Blind guessing would follow the dashed line.`,
  ],
  build: (session, signal, words) => ({
    stage: [
      ...levers(session, signal, dotStrip(session, signal)),
      group(
        "rw-pair",
        panelGrid(session, signal),
        group("rw-beside", lastStep(words), tiles(session)),
      ),
    ],
    task: "A perfect model would reach the top left corner. Stop at the point closest to it.",
    check: onceMoved(session, (now) => {
      const best = bestRows(now.scenario, "closest_topleft");
      const [recall, fpr] = ["recall", "fpr"].map((name) => percent(measure(name, now.point)));
      if (!best.includes(Number(now.point.source)))
        return wrong(`Another point is closer to the corner. ${wayTo(now, best)}`);
      return right(`That is the closest: ${recall} recall for a false positive rate of ${fpr}.`);
    }),
  }),
};
