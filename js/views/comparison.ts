// The table with a row per curve.

import { isShown } from "../charts/shapes";
import { count, decimal, metricValue, signed } from "../core/format";
import { sum } from "../core/numbers";
import type { Mark, State } from "../core/protocol";
import { summary } from "../core/summaries";
import { button, h, select, set, swatch, type View, write } from "../dom";
import { latest } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { isMatched } from "../state";
import { scroller } from "./scroller";
import { about, masked, shortened, tileLabel } from "./words";

type Match = State["match"];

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

function columnsFor(view: Snapshot): Column[] {
  const { metrics, state, scenarios, curves, kind } = view;
  const { tests } = state._data;
  const letters = Math.max(6, count(sum(curves.map(({ rows }) => rows))).length);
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
    text: (index, now) =>
      masked(now, about(metric, now.outcomes[index]) + metricValue(metric, value(index, now))),
  });
  const paired: Column[] = [
    {
      label: (now) => `AUC minus that of ${shortened(now.curve.name, 14)} (95% CI)`,
      width: 25,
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
      text(index, now) {
        const p = test(index, now)?.p;
        return p === undefined ? "" : masked(now, p !== null && p < 0.001 ? "< 0.001" : decimal(p));
      },
    },
  ];
  const size: Column = {
    label: () => "Cases",
    width: letters + 2,
    text: (index, now) => count(now.curves[index].rows),
  };
  return [
    {
      label: () => "Threshold",
      width: 12,
      text: (index, now) => `${sign(index)}${now.points[index].threshold}`,
    },
    ...metrics.map((name) =>
      numeric(name, tileLabel(name, view), (index, now) => now.outcomes[index].value(name)),
    ),
    numeric("auc", "AUC", (index, now) => now.curves[index].auc ?? Number.NaN),
    ...(kind.same_rows ? paired : [size]),
  ];
}

export function comparison(session: Session): View {
  const match = select("Hold the curves at", []);
  match.addEventListener("change", () => session.match(match.value as Match));
  const { kind } = session.now;
  const loosely = h("span", "rw-muted", "as nearly as the kept thresholds allow");
  const heading = h("label", "rw-setting", `Hold the ${kind.name}s at`, match, loosely);
  const table = h("table", "rw-fixed");
  const el = h("div", "rw-comparison", heading, scroller("Curves", table));

  function curveRow(index: number, columns: Column[]) {
    const { curves, state } = session.now;
    const lines = state._panels.roc.marks.filter((mark) => isShown(mark, session.now));
    const line = lines.find(({ curve }) => curve === index || curve === "all") as Mark;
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
    row.addEventListener("click", () => session.select(index));
    for (const event of ["pointerenter", "focusin"])
      row.addEventListener(event, () => session.light(index));
    for (const event of ["pointerleave", "focusout"])
      row.addEventListener(event, () => session.light(null));
    return { row, name, cells };
  }

  const build = latest((_metrics: string, _costs: unknown, { curves, matches }: State["_data"]) => {
    match.replaceChildren(...matches.map((value) => h("option", { value }, MATCHES[value])));
    heading.hidden = matches.length < 2;
    const columns = columnsFor(session.now);
    const rows = curves.map((_, index) => curveRow(index, columns));
    const summaries = kind.summaries.map((label) => {
      const cells = columns.map(({ metric }) => h("td", { "data-column": metric }));
      return {
        label,
        cells,
        row: h("tr", { "data-summary": label }, h("th", { scope: "row" }, label), ...cells),
      };
    });
    const nameWidth = Math.min(Math.max(...curves.map(({ name }) => name.length), 6), 24) + 6;
    const head = (label: string, width: number) =>
      h("th", { scope: "col", style: `width:${width}ch` }, label);
    const title = kind.name[0].toUpperCase() + kind.name.slice(1);
    table.replaceChildren(
      h(
        "thead",
        {},
        h("tr", {}, head(title, nameWidth), ...columns.map(({ width }) => head("", width))),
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
        now.state.costs && now.scenarios,
        now.state._data,
      );
      match.value = now.state.match;
      const { hasZone } = now.outcome;
      set(match, {
        disabled: hasZone,
        title: hasZone && "A review zone needs one threshold for all",
      });
      // It keeps its room, so that a drag moves nothing.
      loosely.hidden = !isMatched(now.state) || now.scenarios.every(({ table }) => table.whole);
      loosely.style.visibility = now.looselyMatched ? "" : "hidden";
      for (const [place, { label }] of columns.entries()) write(heads[place + 1], label(now));
      rows.forEach(({ name, cells }, index) => {
        set(name, { "aria-pressed": `${index === now.state.selected}` });
        columns.forEach(({ text, value }, place) => {
          write(set(cells[place], { "data-value": value?.(index, now) }), text(index, now));
        });
      });
      for (const { label, cells } of summaries) {
        columns.forEach(({ metric, value }, place) => {
          if (!metric || !value) return;
          const values = now.shown.map((index) => value(index, now));
          const figure = summary(label, metric, values, now.outcomes);
          write(
            set(cells[place], { "data-value": figure }),
            masked(now, about(metric, ...now.outcomes) + metricValue(metric, figure)),
          );
        });
      }
    },
  };
}
