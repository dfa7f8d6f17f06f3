// The table with a row per curve.

import { isShown } from "../charts/shapes";
import { metricValue } from "../core/format";
import type { Mark, State } from "../core/protocol";
import { summary, together } from "../core/summaries";
import { h, muted, offer, onAttention, select, set, swatch, type View, write } from "../dom";
import { derived, latest } from "../latest";
import type { Session } from "../session";
import { isVague, type Snapshot } from "../snapshot";
import { isMatched } from "../state";
import { about, masked, named, rangeText } from "../wording/words";
import { type Column, columnsFor } from "./columns";
import { type LongRow, longTable } from "./long-table";

type Match = State["match"];

const MATCHES: Record<Match, string> = {
  threshold: "the same threshold",
  recall: "equal recall",
  fpr: "equal false positive rate",
  flagged: "equal number flagged",
  flagged_share: "equal share flagged",
  separate: "thresholds of their own",
};

/** Nothing can be held equal to a figure that is undefined, and the menu must not say that it is. */
function matchText(match: Match, now: Snapshot): string {
  const isUndefined =
    match === now.state.match && isMatched(now.state) && Number.isNaN(now.outcome.value(match));
  return isUndefined ? `no match: ${now.curve.name} has no ${named(match, now)}` : MATCHES[match];
}

export function comparison(session: Session, signal: AbortSignal): View {
  const match = select("Hold the curves at", (value) => session.match(value as Match));
  const { kind } = session.now;
  const loosely = muted("as nearly as the kept thresholds allow");
  const holding = h("label", "rw-setting", `Hold the ${kind.name}s at`, match, loosely);
  const table = h("table", "rw-fixed");
  const long = longTable("Curves", signal, table);
  const box = long.el;
  const el = h("div", "rw-comparison", h("div", "rw-table-controls", holding, long.filter), box);
  const cellsFor = (columns: Column[]) =>
    columns.map(({ metric }) => h("td", { "data-column": metric }));

  /** The whole row selects, and the button is there for the keyboard. */
  function chooser(index: number, row: HTMLElement, text: string, line?: Mark): HTMLButtonElement {
    const name = h("button", { type: "button", class: "rw-plain" }, h("span", {}, text));
    name.title = session.now.curves[index].name;
    if (line) name.prepend(swatch(line.color, line.dash));
    row.prepend(h("th", { scope: "row" }, name));
    row.addEventListener("click", () => name.matches(":disabled") || session.select(index));
    return name;
  }

  function curveRow(index: number, text: string, columns: Column[], lines: Mark[]): LongRow {
    const { name } = session.now.curves[index];
    const cells = cellsFor(columns);
    const row = h("tr", { "data-row": name }, ...cells);
    const line = lines.find(({ curve }) => curve === index);
    const choose = chooser(index, row, text, line);
    onAttention(row, (isOn) => session.light(isOn ? index : null));
    return {
      el: row,
      name,
      value: (column) => columns[column].value(index, session.now),
      draw() {
        const { now } = session;
        set(choose, { "aria-pressed": `${index === now.state.selected}` });
        for (const [place, { text, value }] of columns.entries())
          write(set(cells[place], { "data-value": value(index, now) }), text(index, now));
      },
    };
  }

  /** Several rows sum up the same figures. */
  const gathered = latest((now: Snapshot, columns: Column[]) => {
    const outcomes = now.members.map((index) => now.outcomes[index]);
    const values = columns.map(({ metric = "auc", value }) => {
      const each = now.members.map((at) => value(at, now));
      const isWithheld = (one: number, at: number) =>
        !Number.isNaN(one) && rangeText(metric, outcomes[at]);
      return metric !== "auc" && each.some(isWithheld) ? [] : each;
    });
    const marks = columns.map(({ metric }) => (metric ? about(metric, ...outcomes) : ""));
    const isOpen = now.shown.some((index) => isVague(now, index));
    return { outcomes, values, marks, area: (isOpen ? null : now.state._data.overallAuc) ?? NaN };
  });

  function summaryRow(label: string, columns: Column[]): View {
    const cells = cellsFor(columns);
    const row = h("tr", { "data-summary": label }, ...cells);
    const all = session.now.members.length;
    const choose = label === "All" ? chooser(all, row, session.now.curves[all].name) : undefined;
    if (!choose) row.prepend(h("th", { scope: "row" }, label));
    return {
      el: row,
      update(now) {
        const { state } = now;
        const disabled = state.match !== "threshold";
        const title = disabled && "All can be selected while the threshold is the same for all";
        if (choose) set(choose, { "aria-pressed": `${all === state.selected}`, disabled, title });
        const { outcomes, values, marks, area } = gathered(now, columns);
        // While the threshold is shared, All has a curve of its own. Repeated folds need that.
        const whole = choose && !disabled ? now.outcomes[all] : undefined;
        for (const [place, { metric, text }] of columns.entries()) {
          if (!metric) {
            write(cells[place], whole ? text(all, now) : "");
            continue;
          }
          const ofAll = () =>
            metric === "auc" ? area : together(metric, whole ? [whole] : outcomes);
          const figure = summary(label, metric, values[place], ofAll);
          const mark = whole ? about(metric, whole) : marks[place];
          const written = (Number.isNaN(figure) ? "" : mark) + metricValue(metric, figure);
          const shown = masked(now, (whole && rangeText(metric, whole)) || written);
          write(set(cells[place], { "data-value": figure }), shown);
        }
      },
    };
  }

  const build = derived(
    ({ metrics, state, scenarios }) => [`${metrics}`, state.costs && scenarios, state._data],
    (now) => {
      const { curves, matches } = now.state._data;
      offer(match, matches, () => "");
      holding.hidden = matches.length < 2;
      const columns = columnsFor(now);
      const marks = Object.values(now.state._panels).flatMap((panel) => panel.marks);
      const lines = marks.filter((mark) => isShown(mark, now));
      const names = now.members.map((index) => curves[index].shortName);
      const rows = names.map((name, index) => curveRow(index, name, columns, lines));
      const summaries = kind.summaries.map((label) => summaryRow(label, columns));
      const keys = columns.map(({ metric, label }) => metric ?? label(now));
      const footers = summaries.map((row) => row.el);
      const [first, ...heads] = long.hold(["", ...keys], rows, footers);
      write(first.sorter, kind.name[0].toUpperCase() + kind.name.slice(1));
      const longest = Math.max(...names.map(({ length }) => length), 6);
      set(first.head, { style: `--rw-name:${longest + 8}ch` });
      for (const [place, { head }] of heads.entries())
        head.style.width = `${columns[place].width}ch`;
      return { columns, rows, summaries, heads };
    },
  );
  // A period that was picked in the chart may be far down the table.
  const reveal = latest((row: LongRow | undefined) => {
    const [top, room] = [row?.el.offsetTop ?? box.scrollTop, box.clientHeight];
    if (row && (top < box.scrollTop + 30 || top > box.scrollTop + room - 100))
      box.scrollTop = top - room / 3;
  });

  return {
    el,
    update(now) {
      const { state, outcome, scenarios } = now;
      const { columns, rows, summaries, heads } = build(now);
      for (const option of match.options) write(option, matchText(option.value as Match, now));
      match.value = state.match;
      table.classList.toggle("rw-shared", state.match === "threshold");
      const title = outcome.hasZone && "A review zone needs one threshold for all";
      set(match, { disabled: outcome.hasZone, title });
      // It keeps its room, so that a drag moves nothing.
      loosely.hidden = !isMatched(state) || scenarios.every(({ table }) => table.complete);
      loosely.style.visibility = now.looselyMatched ? "" : "hidden";
      for (const [place, { label }] of columns.entries()) write(heads[place].sorter, label(now));
      long.draw();
      for (const row of summaries) row.update(now);
      if (!box.contains(document.activeElement)) reveal(rows[state.selected]);
    },
  };
}
