// The table with a row per curve.

import { isShown } from "../charts/shapes";
import { metricValue } from "../core/format";
import type { Mark, State } from "../core/protocol";
import { summary } from "../core/summaries";
import { button, h, select, set, swatch, type View, write } from "../dom";
import { derived, latest } from "../latest";
import type { Session } from "../session";
import { isVague, type Snapshot } from "../snapshot";
import { isMatched } from "../state";
import { about, masked, named, rangeText } from "../wording/words";
import { type Column, columnsFor } from "./columns";
import { type LongRow, longTable } from "./long-table";
import { scroller } from "./scroller";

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
  const match = select("Hold the curves at", []);
  match.addEventListener("change", () => session.match(match.value as Match));
  const { kind } = session.now;
  const loosely = h("span", "rw-muted", "as nearly as the kept thresholds allow");
  const holding = h("label", "rw-setting", `Hold the ${kind.name}s at`, match, loosely);
  const table = h("table", "rw-fixed");
  const box = scroller("Curves", table);
  const long = longTable(box, signal);
  const el = h("div", "rw-comparison", h("div", "rw-table-controls", holding, long.filter), box);
  const cellsFor = (columns: Column[]) =>
    columns.map(({ metric }) => h("td", { "data-column": metric }));

  /** The whole row selects, and the button is there for the keyboard. */
  function chooser(index: number, row: HTMLElement, text: string, line?: Mark): HTMLButtonElement {
    const name = button(line ? swatch(line.colors[0], line.dash) : "", () => {}, {
      class: "rw-plain",
      title: session.now.curves[index].name,
    });
    name.append(h("span", {}, text));
    row.prepend(h("th", { scope: "row" }, name));
    row.addEventListener("click", () => name.matches(":disabled") || session.select(index));
    return name;
  }

  function curveRow(index: number, text: string, columns: Column[], lines: Mark[]): LongRow {
    const { name } = session.now.curves[index];
    const cells = cellsFor(columns);
    const row = h("tr", { "data-row": name }, ...cells);
    const choose = chooser(
      index,
      row,
      text,
      lines.find(({ curve }) => curve === index),
    );
    for (const event of ["pointerenter", "focusin"])
      row.addEventListener(event, () => session.light(index));
    for (const event of ["pointerleave", "focusout"])
      row.addEventListener(event, () => session.light(null));
    return {
      el: row,
      name,
      key(column) {
        if (!column) return name;
        const { value, text } = columns[column - 1];
        return (
          value?.(index, session.now) ??
          Number.parseFloat(text(index, session.now).replace("−", "-").replace("<", ""))
        );
      },
      draw() {
        const { now } = session;
        set(choose, { "aria-pressed": `${index === now.state.selected}` });
        columns.forEach(({ text, value }, place) => {
          write(set(cells[place], { "data-value": value?.(index, now) }), text(index, now));
        });
      },
    };
  }

  /** Several rows sum up the same figures. */
  const gathered = latest((now: Snapshot, columns: Column[]) => {
    const outcomes = now.members.map((index) => now.outcomes[index]);
    return {
      outcomes,
      values: columns.map(({ metric, value }) =>
        metric && value ? now.members.map((index) => value(index, now)) : [],
      ),
      marks: columns.map(({ metric }) => (metric ? about(metric, ...outcomes) : "")),
    };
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
        const { outcomes, values, marks } = gathered(now, columns);
        columns.forEach(({ metric, text }, place) => {
          if (!metric && choose && !disabled) write(cells[place], text(all, now));
          else if (!metric) write(cells[place], "");
          if (!metric) return;
          // While the threshold is shared, All has a curve of its own. Repeated folds need that.
          const whole = choose && !disabled ? [now.outcomes[all]] : undefined;
          const isOpen = now.shown.some((index) => isVague(now, index));
          const overallAuc = isOpen ? null : state._data.overallAuc;
          const figure = summary(label, metric, values[place], whole ?? outcomes, overallAuc);
          const mark = whole ? about(metric, ...whole) : marks[place];
          const written = (Number.isNaN(figure) ? "" : mark) + metricValue(metric, figure);
          write(
            set(cells[place], { "data-value": figure }),
            masked(now, (whole && rangeText(metric, whole[0])) || written),
          );
        });
      },
    };
  }

  const build = derived(
    ({ metrics, state, scenarios }) => [`${metrics}`, state.costs && scenarios, state._data],
    (now) => {
      const { curves, matches } = now.state._data;
      match.replaceChildren(...matches.map((value) => h("option", { value })));
      holding.hidden = matches.length < 2;
      const columns = columnsFor(now);
      const lines = now.state._panels.roc?.marks.filter((mark) => isShown(mark, now)) ?? [];
      const names = now.members.map((index) => curves[index].shortName);
      const rows = names.map((name, index) => curveRow(index, name, columns, lines));
      const summaries = kind.summaries.map((label) => summaryRow(label, columns));
      const widths = [
        Math.max(...names.map(({ length }) => length), 6) + 8,
        ...columns.map(({ width }) => width),
      ];
      const sorters = widths.map((_, column) =>
        button("", () => long.sortBy(column), { class: "rw-sort", title: "Sort" }),
      );
      write(sorters[0], kind.name[0].toUpperCase() + kind.name.slice(1));
      const heads = widths.map((width, column) =>
        h(
          "th",
          {
            scope: "col",
            "data-key": column
              ? (columns[column - 1].metric ?? columns[column - 1].label(now))
              : "",
            style: column ? `width:${width}ch` : `--rw-name:${width}ch`,
          },
          sorters[column],
        ),
      );
      table.replaceChildren(
        h("thead", {}, h("tr", {}, ...heads)),
        h("tbody", {}, ...rows.map((row) => row.el)),
        h("tfoot", {}, ...summaries.map((row) => row.el)),
      );
      long.hold(rows, heads);
      return { columns, rows, summaries, sorters };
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
      const { columns, rows, summaries, sorters } = build(now);
      for (const option of match.options) write(option, matchText(option.value as Match, now));
      match.value = state.match;
      table.classList.toggle("rw-shared", state.match === "threshold");
      set(match, {
        disabled: outcome.hasZone,
        title: outcome.hasZone && "A review zone needs one threshold for all",
      });
      // It keeps its room, so that a drag moves nothing.
      loosely.hidden = !isMatched(state) || scenarios.every(({ table }) => table.complete);
      loosely.style.visibility = now.looselyMatched ? "" : "hidden";
      for (const [place, { label }] of columns.entries()) write(sorters[place + 1], label(now));
      long.draw();
      for (const row of summaries) row.update(now);
      if (!box.contains(document.activeElement)) reveal(rows[state.selected]);
    },
  };
}
