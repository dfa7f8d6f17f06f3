// The controls for costs and prevalence, shown while either is in use.
import { forward, inverse } from "../core/axis";
import { percent } from "../core/format";
import { type Costs, UNIT_COSTS } from "../core/scenario";
import { h, set, type View, write } from "../dom";
import type { Session } from "../session";
import { CELL_NAMES, inSentence } from "../wording/words";
import { numberField } from "./fields";
import { explain } from "./help";

const EVERY_COST = Object.fromEntries([
  ...(["fp", "fn", "tp", "tn"] as const).map((cell) => [cell, inSentence(CELL_NAMES[cell])]),
  ["review", "review"],
]);

export function costControls(
  session: Session,
  names: Partial<Record<keyof Costs, string>> = EVERY_COST,
): View {
  const cells = Object.keys(names) as (keyof Costs)[];
  const fields = cells.map((cell) =>
    numberField(
      { name: `cost-${cell}` },
      (cost) => {
        const costs = session.host.read().costs ?? UNIT_COSTS;
        session.host.write({ costs: { ...costs, [cell]: cost } });
      },
      { live: true },
    ),
  );
  const sources = cells.map(() => h("em"));
  const labels = cells.map((cell, nth) =>
    h("label", {}, names[cell] ?? "", fields[nth].el, sources[nth]),
  );
  const el = h(
    "div",
    "rw-setting rw-costs",
    explain(h("strong", {}, "Cost of each"), "Any unit will do. A gain is a negative cost."),
    ...labels,
  );
  return {
    el,
    update({ state, outcome, metrics, curve }) {
      // Without costs every error counts once, and a chart or a tile of those must say so.
      const isUsed = [...metrics, ...state.panels.flat()].includes("cost");
      const costs = state.costs ?? (isUsed ? UNIT_COSTS : null);
      el.hidden = !costs;
      if (!costs) return;
      cells.forEach((cell, index) => {
        labels[index].hidden =
          cell === "review" ? !outcome.hasZone : cell === "tn" && curve.table.detector !== null;
        const byRow = costs[cell] === null;
        const column = state._data.costColumns[cell];
        fields[index].el.hidden = byRow;
        write(set(sources[index], { hidden: !byRow }), column ?? "by row");
        const help = `Each case has its own cost, from ${column ? `the column “${column}”` : "the values that were passed"}.`;
        explain(labels[index], byRow ? help : "");
        fields[index].show(costs[cell]);
      });
    },
  };
}

export function prevalenceControl(session: Session, explained = true): View {
  // In log-odds, so that 1 in 10,000 is as easy to reach as 1 in 2.
  const range = h("input", {
    type: "range",
    min: -4,
    max: 2,
    step: 0.02,
    "aria-label": "Prevalence",
  });
  range.addEventListener("input", () => {
    session.host.write({
      prevalence: Number(inverse("logit", range.valueAsNumber).toPrecision(2)),
    });
  });
  const field = numberField(
    { name: "prevalence", "aria-label": "Prevalence in per cent" },
    (typed) => session.host.write({ prevalence: asShare(typed) }),
    {
      refuse: (typed) =>
        asShare(typed) > 0 && asShare(typed) < 1 ? "" : "Type a percentage above 0 and below 100.",
    },
  );
  // "5%" has already been divided by 100.
  const asShare = (typed: number): number =>
    field.el.value.includes("%") ? typed : Number((typed / 100).toPrecision(15));
  const aside = h("span", { class: "rw-muted", hidden: !explained });
  const el = h(
    "div",
    "rw-setting",
    h("strong", {}, "Prevalence"),
    range,
    h("span", "rw-unit", field.el, "%"),
    aside,
  );
  return {
    el,
    update({ scenario: { prevalence, table, population } }) {
      el.hidden = prevalence === null;
      if (prevalence === null) return;
      // Rounding may give two notches the same value, and the keys must get past that.
      if (Number(inverse("logit", range.valueAsNumber).toPrecision(2)) !== prevalence) {
        range.valueAsNumber = forward("logit", prevalence);
      }
      set(range, { "aria-valuetext": percent(prevalence) });
      field.show(Number((prevalence * 100).toPrecision(4)));
      const { tp, fp } = population ?? table.total;
      write(
        aside,
        `${percent(tp / (tp + fp))} in the sample. The ROC curve does not depend on it.`,
      );
    },
  };
}
