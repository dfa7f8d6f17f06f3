import { bestRows } from "../../core/best";
import { count, counted, decimal, percent } from "../../core/format";
import { METRICS, measure } from "../../core/metrics";
import { range } from "../../core/numbers";
import { group, h, onAttention, set, type View, write } from "../../dom";
import { matrix } from "../../views/matrix";
import { masked } from "../../wording/words";
import { MEANINGS } from "../dots";
import { type Lesson, levers, onceMoved, right, term, wrong } from "../lesson";
import { wayTo } from "./phrases";

/** A metric as a fraction in words, then in the current counts, with a bar. */
function formula(name: string, other: "fp" | "fn"): View {
  const fraction = (top: HTMLElement, bottom: HTMLElement) => h("span", "rw-fraction", top, bottom);
  const [top, bottom, excuse, bar] = range(4).map(() => h("span"));
  const value = h("strong");
  const whole = `caught + ${other === "fp" ? "false alarms" : "missed"}`;
  const inWords = fraction(h("span", {}, "caught"), h("span", {}, whole));
  const line = h("span", "rw-formula", inWords, "=", fraction(top, bottom), "=", value);
  const title = h("span", "rw-formula-name", h("strong", {}, METRICS[name].label), excuse);
  const el = h("div", { "data-metric": name, tabindex: 0 }, title, line, h("span", "rw-bar", bar));
  onAttention(el, (isOn) => set(el.closest(".rw") ?? el, { "data-lit": isOn && `tp ${other}` }));
  return {
    el,
    update(now) {
      const [caught, rest] = [now.point.tp, now.point[other]].map((n) => masked(now, count(n)));
      const amount = measure(name, now.point);
      set(el, { "data-value": amount });
      write(top, caught);
      write(bottom, `${caught} + ${rest}`);
      write(value, masked(now, decimal(amount, 2)));
      const isUndefined = Number.isNaN(amount) && !now.state.hide_numbers;
      write(excuse, isUndefined ? " is undefined: nothing is flagged" : "");
      bar.style.transform = `scaleX(${(!now.state.hide_numbers && amount) || 0})`;
    },
  };
}

export const precisionRecall: Lesson = {
  title: "Precision and recall pull against each other",
  text: ({ positive }) => [
    "With more cases the marks become bars, each class scaled to its own height.",
    `${term("Precision")}: of the cases we flag, what share are really ${positive}?`,
    `${term("Recall")}: of all the ${positive} cases, what share do we catch?`,
    "Flag more, and recall can only rise. But false alarms come along, so precision tends to fall.",
  ],
  build: (session, signal) => ({
    stage: [
      ...levers(session, signal),
      group(
        "rw-pair",
        group("rw-formulas", formula("precision", "fp"), formula("recall", "fn")),
        matrix({ asides: MEANINGS }),
      ),
    ],
    task: "Reach 90% recall (0.90) with the fewest false alarms.",
    check: onceMoved(session, (now) => {
      const { point } = now;
      const best = bestRows(now.scenario, "fpr", [{ metric: "recall", sign: 1, bound: 0.9 }]);
      const recall = measure("recall", point);
      if (best.includes(Number(point.source))) {
        const price = `${counted(point.fp, "false alarm")}, so precision is ${percent(measure("precision", point))}`;
        const about = now.scenario.table.complete ? "at least" : "about";
        return right(`Recall is ${percent(recall)}. That takes ${about} ${price}.`);
      }
      const needed = Math.ceil(0.9 * (point.tp + point.fn) - 1e-9);
      const state =
        point.tp < needed
          ? `You catch ${count(point.tp)} of ${count(point.tp + point.fn)}, and 90% takes ${count(needed)}`
          : `Recall is high enough, but ${counted(point.fp, "false alarm")} is more than it takes`;
      return wrong(`${state}. ${wayTo(now, best)}`);
    }),
  }),
};
