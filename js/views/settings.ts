// The controls for costs and prevalence, shown while either is in use.

import { forward, inverse } from "../core/axis";
import { percent, rounded } from "../core/format";
import { type Costs, UNIT_COSTS } from "../core/scenario";
import { h, muted, set, type View, write } from "../dom";
import type { Session } from "../session";
import { CELL_NAMES, inSentence } from "../wording/words";
import { numberField } from "./fields";
import { explain } from "./help";

/** The range of the prevalence. So 1 in 10,000 is as easy to reach as 1 in 2. */
const LOG_ODDS = { min: -4, max: 2, step: 0.02 };
const EVERY_COST = Object.fromEntries([
  ...(["fp", "fn", "tp", "tn"] as const).map((cell) => [cell, inSentence(CELL_NAMES[cell])]),
  ["review", "review"],
]);

export function costControls(session: Session, names: Record<string, string> = EVERY_COST): View {
  const { host } = session;
  const rows = Object.entries(names).map(([cell, name]) => {
    const commit = (cost: number) =>
      host.write({ costs: { ...(host.read().costs ?? UNIT_COSTS), [cell]: cost } });
    const field = numberField({ name: `cost-${cell}` }, commit, { live: true });
    const source = h("em");
    return { cell: cell as keyof Costs, field, source, el: h("label", {}, name, field.el, source) };
  });
  const title = h("strong", {}, "Cost of each");
  explain(title, "Any unit will do. A gain is a negative cost.");
  const el = h("div", "rw-setting rw-costs", title, ...rows.map((row) => row.el));
  return {
    el,
    update({ state, outcome, metrics, curve }) {
      // Without costs every error counts once, and a chart or a tile of those must say so.
      const isUsed = [...metrics, ...state.panels.flat()].includes("cost");
      const costs = state.costs ?? (isUsed ? UNIT_COSTS : null);
      el.hidden = !costs;
      if (!costs) return;
      for (const { cell, field, source, el: label } of rows) {
        label.hidden =
          cell === "review" ? !outcome.hasZone : cell === "tn" && !!curve.table.detector;
        const byRow = costs[cell] === null;
        const column = state._data.costColumns[cell];
        field.el.hidden = byRow;
        write(set(source, { hidden: !byRow }), column ?? "by row");
        const help = `Each case has its own cost, from ${column ? `the column “${column}”` : "the values that were passed"}.`;
        explain(label, byRow ? help : "");
        field.show(costs[cell]);
      }
    },
  };
}

export function prevalenceControl(session: Session, explained = true): View {
  const range = h("input", { type: "range", "aria-label": "Prevalence", ...LOG_ODDS });
  const notch = () => rounded(inverse("logit", range.valueAsNumber), 2);
  range.addEventListener("input", () => session.host.write({ prevalence: notch() }));
  // "5%" has already been divided by 100.
  const asShare = (typed: number): number =>
    field.el.value.includes("%") ? typed : rounded(typed / 100, 15);
  const refuse = (typed: number) =>
    asShare(typed) > 0 && asShare(typed) < 1 ? "" : "Type a percentage above 0 and below 100.";
  const field = numberField(
    { name: "prevalence", "aria-label": "Prevalence in per cent" },
    (typed) => session.host.write({ prevalence: asShare(typed) }),
    { refuse },
  );
  const [box, aside] = [h("span", "rw-unit", field.el, "%"), set(muted(), { hidden: !explained })];
  const el = h("div", "rw-setting", h("strong", {}, "Prevalence"), range, box, aside);
  return {
    el,
    update({ scenario: { prevalence, table, population } }) {
      el.hidden = prevalence === null;
      if (prevalence === null) return;
      // Rounding may give two notches the same value, and the keys must get past that.
      if (notch() !== prevalence) range.valueAsNumber = forward("logit", prevalence);
      set(range, { "aria-valuetext": percent(prevalence) });
      field.show(rounded(prevalence * 100, 4));
      const { tp, fp } = population ?? table.total;
      const own = percent(tp / (tp + fp));
      write(aside, `${own} in the sample. The ROC curve does not depend on it.`);
    },
  };
}
