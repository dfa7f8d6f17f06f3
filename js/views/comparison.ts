// The table with a row per curve.
import type { Mark } from "../charts/spec";
import { count, decimal, metricValue, signed } from "../core/format";
import { CELLS, measure } from "../core/metrics";
import { defined, mean, sum } from "../core/numbers";
import { button, h, select, set, swatch, type View, write } from "../dom";
import { latest } from "../latest";
import type { Snapshot } from "../snapshot";
import type { Match, Several } from "../state";
import type { Store } from "../store";
import { scroller } from "./scroller";
import { labelOf, masked, shortened } from "./words";

const MATCHES: Record<Match, string> = {
  threshold: "the same threshold",
  recall: "equal recall",
  fpr: "equal false positive rate",
  flagged: "equal number flagged",
  flagged_share: "equal share flagged",
  separate: "thresholds of their own",
};

interface Column {
  label(now: Snapshot): string;
  /** In letters; fixed, so that changing numbers do not move the columns. */
  width: number;
  text(index: number, now: Snapshot): string;
  /** For a metric: its name, and its value on each curve. */
  metric?: string;
  value?(index: number, now: Snapshot): number;
}

function columnsFor(view: Snapshot, { kind, tests }: Several): Column[] {
  const { metrics, state, scenarios } = view;
  const letters = Math.max(6, count(sum(state._curves.map(({ rows }) => rows))).length);
  const costLetters = count(sum(scenarios.map(({ costSize }) => costSize))).length;
  const mixed = scenarios.some(({ table }) => table.sign < 0);
  const sign = (index: number) => (mixed ? `${scenarios[index].table.sign > 0 ? "≥" : "≤"} ` : "");
  const test = (index: number, now: Snapshot) => tests[`${index},${now.state.selected}`];
  const numeric = (metric: string, label: string, value: Required<Column>["value"]): Column => ({
    label: () => label,
    metric,
    value,
    width: Math.max(
      letters + 2,
      metric === "cost" ? costLetters + 2 : 0,
      ...label.split(" ").map((word) => word.length + 1),
    ),
    text: (index, now) => masked(now, metricValue(metric, value(index, now))),
  });
  const paired: Column[] = [
    {
      label: (now) => `AUC minus that of ${shortened(now.curve.name, 14)} (95% CI)`,
      width: 25,
      text(index, now) {
        if (!test(index, now)) return "";
        const [difference, low, high] = test(index, now);
        const interval = low === null ? "no interval" : `${decimal(low)} to ${decimal(high)}`;
        return masked(now, `${signed(decimal(difference))} (${interval})`);
      },
    },
    {
      label: () => "p (DeLong)",
      width: 11,
      text(index, now) {
        const p = test(index, now)?.[3];
        return p === undefined ? "" : masked(now, p !== null && p < 0.001 ? "< 0.001" : decimal(p));
      },
    },
  ];
  const size: Column = {
    label: () => "Cases",
    width: letters + 2,
    text: (index, now) => count(now.state._curves[index].rows),
  };
  return [
    {
      label: () => "Threshold",
      width: 12,
      text: (index, now) => `${sign(index)}${now.points[index].threshold}`,
    },
    ...metrics.map((name) =>
      numeric(name, labelOf(name, view), (index, now) => measure(name, now.points[index])),
    ),
    numeric("auc", "AUC", (index, now) => now.state._curves[index].auc ?? Number.NaN),
    ...(kind === "model" ? paired : [size]),
  ];
}

type Summary = [label: string, (values: number[], metric: string, now: Snapshot) => number];

/** A metric over all groups together, each at its own threshold. */
function pooled(_values: number[], metric: string, { points, point }: Snapshot): number {
  const sums = [...CELLS, "cost" as const].map((key) => [key, sum(points.map((one) => one[key]))]);
  const risk = points.every((one) => one.risk === point.risk) ? point.risk : Number.NaN;
  return metric === "auc"
    ? Number.NaN
    : measure(metric, { ...point, ...Object.fromEntries(sums), risk });
}

const SUMMARIES: Partial<Record<Several["kind"], Summary[]>> = {
  group: [
    ["All", pooled],
    [
      "Gap",
      (values) => (values.length > 1 ? Math.max(...values) - Math.min(...values) : Number.NaN),
    ],
  ],
  fold: [
    ["Mean", mean],
    ["Lowest", (values) => Math.min(...values)],
    ["Highest", (values) => Math.max(...values)],
  ],
};

export function comparison(store: Store, several: Several): View {
  const { _curves: curves, _panels: panels } = store.now.state;
  const match = select(
    "Hold the curves at",
    several.matches.map((name) => [name, MATCHES[name]]),
  );
  match.addEventListener("change", () => store.match(match.value as Match));
  const heading = h(
    "label",
    { class: "rw-setting", hidden: several.matches.length < 2 },
    `Hold the ${several.kind}s at`,
    match,
  );
  const table = h("table", "rw-fixed");
  const el = h("div", "rw-comparison", heading, scroller("Curves", table));

  function light(lit?: number): void {
    for (const mark of el.closest(".rw")?.querySelectorAll<SVGElement>(".rw-chart [data-curve]") ??
      []) {
      set(mark, {
        "data-light": lit !== undefined && (Number(mark.dataset.curve) === lit ? "on" : "off"),
      });
    }
  }

  function curveRow(index: number, columns: Column[]) {
    const line = panels.roc.marks.find((mark) => mark.curve === index) as Mark;
    const name = button(swatch(line.colors[0], line.dash), () => {}, {
      class: "rw-plain",
      title: curves[index].name,
    });
    name.append(h("span", {}, shortened(curves[index].name, 24)));
    const cells = columns.map(({ metric }) => h("td", { "data-column": metric }));
    const row = h(
      "tr",
      { "data-row": curves[index].name },
      h("th", { scope: "row" }, name),
      ...cells,
    );
    row.addEventListener("click", () => store.select(index));
    for (const event of ["pointerenter", "focusin"])
      row.addEventListener(event, () => light(index));
    for (const event of ["pointerleave", "focusout"]) row.addEventListener(event, () => light());
    return { row, name, cells };
  }

  const build = latest((_metrics: string, _costs: unknown) => {
    const columns = columnsFor(store.now, several);
    const rows = curves.map((_, index) => curveRow(index, columns));
    const summaries = (SUMMARIES[several.kind] ?? []).map(([label, summarise]) => {
      const cells = columns.map(({ metric }) => h("td", { "data-column": metric }));
      return {
        summarise,
        cells,
        row: h("tr", { "data-summary": label }, h("th", { scope: "row" }, label), ...cells),
      };
    });
    const nameWidth = Math.min(Math.max(...curves.map(({ name }) => name.length), 6), 24) + 6;
    const head = (label: string, width: number) =>
      h("th", { scope: "col", style: `width:${width}ch` }, label);
    const kind = several.kind[0].toUpperCase() + several.kind.slice(1);
    table.replaceChildren(
      h(
        "thead",
        {},
        h("tr", {}, head(kind, nameWidth), ...columns.map(({ width }) => head("", width))),
      ),
      h("tbody", {}, ...rows.map(({ row }) => row)),
      h("tfoot", {}, ...summaries.map(({ row }) => row)),
    );
    return { columns, rows, summaries, heads: table.tHead?.rows[0].cells ?? [] };
  });

  return {
    el,
    update(now) {
      const { columns, rows, summaries, heads } = build(
        `${now.metrics}`,
        now.state.costs && now.scenario,
      );
      match.value = now.state.match;
      for (const [place, { label }] of columns.entries()) write(heads[place + 1], label(now));
      rows.forEach(({ name, cells }, index) => {
        set(name, { "aria-pressed": `${index === now.state.selected}` });
        columns.forEach(({ text, value }, place) => {
          write(set(cells[place], { "data-value": value?.(index, now) }), text(index, now));
        });
      });
      for (const { summarise, cells } of summaries) {
        columns.forEach(({ metric, value }, place) => {
          if (!metric || !value) return;
          const values = defined(now.shown.map((index) => value(index, now)));
          const summary = values.length ? summarise(values, metric, now) : Number.NaN;
          write(
            set(cells[place], { "data-value": summary }),
            masked(now, metricValue(metric, summary)),
          );
        });
      }
    },
  };
}
