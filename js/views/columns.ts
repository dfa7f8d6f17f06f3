// The columns of the table of curves.
import { count, decimal, signed } from "../core/format";
import { sum } from "../core/numbers";
import { isVague, type Snapshot } from "../snapshot";
import { figure, masked, tileLabel } from "../wording/words";

export interface Column {
  label(now: Snapshot): string;
  /** In letters; fixed, so that changing numbers do not move the columns. */
  width: number;
  text(index: number, now: Snapshot): string;
  metric?: string;
  value(index: number, now: Snapshot): number;
}

export function columnsFor(view: Snapshot): Column[] {
  const { metrics, state, scenarios, curves, kind } = view;
  const { tests } = state._data;
  const letters = Math.max(6, count(sum(curves.map(({ table }) => table.cases))).length);
  const costLetters = count(sum(scenarios.map(({ costSize }) => costSize))).length;
  const mixed = scenarios.some(({ table }) => table.sign < 0);
  const sign = (index: number) => (mixed ? `${scenarios[index].table.sign > 0 ? "≥" : "≤"} ` : "");
  const test = (index: number, now: Snapshot) => tests[`${index},${now.state.selected}`];
  // A range is as long as two figures.
  const least = Math.max(letters + 2, scenarios.some(({ table }) => table.labelled) ? 13 : 0);
  function numeric(metric: string, label: string, value: Column["value"]): Column {
    const words = label.split(" ").map((word) => word.length + 1);
    const width = Math.max(least, metric === "cost" ? costLetters + 2 : 0, ...words);
    const text = (at: number, now: Snapshot) =>
      figure(now, metric, value(at, now), now.outcomes[at]);
    return { label: () => label, metric, value, width, text };
  }
  const paired: Column[] = [
    {
      label: (now) => `AUC minus that of ${now.curve.shortName} (95% CI)`,
      width: 25,
      value: (index, now) => test(index, now)?.difference ?? Number.NaN,
      text(index, now) {
        if (!test(index, now)) return "";
        const { difference, interval: ends } = test(index, now);
        const interval = ends ? `${decimal(ends[0])} to ${decimal(ends[1])}` : "no interval";
        return masked(now, `${signed(decimal(difference))} (${interval})`);
      },
    },
    {
      label: () => "p (DeLong)",
      width: 11,
      value: (index, now) => test(index, now)?.p ?? Number.NaN,
      text(index, now) {
        const p = test(index, now)?.p;
        return p === undefined ? "" : masked(now, p !== null && p < 0.001 ? "< 0.001" : decimal(p));
      },
    },
  ];
  // Labels all have the same cases, and differ in how many are positive.
  const { detector } = curves[0].table;
  const countsPositives = kind.are_labels || detector;
  const areaOf = (index: number, now: Snapshot) =>
    (isVague(now, index) ? null : curves[index][detector ? "averagePrecision" : "auc"]) ?? NaN;
  const sizeOf = (index: number, now: Snapshot) =>
    countsPositives ? now.scenarios[index].table.total.tp : now.curves[index].table.cases;
  const size: Column = {
    label: () => (countsPositives ? "Positives" : "Cases"),
    width: Math.max(letters + 2, 11),
    value: sizeOf,
    text: (index, now) => count(sizeOf(index, now)),
  };
  return [
    {
      label: () => "Threshold",
      width: 12,
      value: (index, now) => now.points[index].threshold,
      text: (index, now) => `${sign(index)}${now.points[index].threshold}`,
    },
    ...metrics.map((name) =>
      numeric(name, tileLabel(name, view), (index, now) => now.outcomes[index].value(name)),
    ),
    numeric("auc", detector ? "AP" : "AUC", areaOf),
    ...(kind.same_rows ? paired : [size]),
  ];
}
