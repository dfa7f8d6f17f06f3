// The matrix and the table of all classes.

import { count, decimal } from "../core/format";
import { clamp, range } from "../core/numbers";
import { unpack } from "../core/packed";
import type { ClassesState, CurveState, DataState } from "../core/protocol";
import { button, h, heading, muted, scroller, set, type View, write } from "../dom";
import { latest } from "../latest";
import type { Session } from "../session";
import type { Point, Snapshot } from "../snapshot";
import { masked } from "../wording/words";
import { type LongRow, longTable } from "./long-table";

/** Beyond this many classes the cells are too small for numbers, and are painted instead. */
const MOST_WRITTEN = 20;
const HEADINGS: Record<string, string> = {
  cases: "Cases",
  auc: "AUC",
  average_precision: "AP",
  precision: "Precision",
  recall: "Recall",
  f1: "F1",
  fpr_at_95_tpr: "FPR at 95% recall",
  brier_score: "Brier",
};

/** Returns the flattened matrix at a row of the confidence table. */
function counter(state: ClassesState, size: number): (source: Point["source"]) => Float64Array {
  const [rows, cells, counts] = [state.rows, state.cells, state.counts].map(unpack);
  return (source) => {
    if (typeof source !== "number") return unpack(source.matrix ?? new Float64Array());
    const matrix = new Float64Array(size * size);
    for (let entry = 0; rows[entry] <= source; entry++) matrix[cells[entry]] += counts[entry];
    return matrix;
  };
}

interface Grid {
  el: HTMLElement;
  /** `shade` runs from 0 to 1. */
  draw(text: (cell: number) => string, shade: (cell: number) => number, counts: Float64Array): void;
}

function numberGrid(curves: CurveState[], open: (index: number) => void, letters: number): Grid {
  const [names, short] = [curves.map(({ name }) => name), curves.map((one) => one.shortName)];
  const size = names.length;
  const cells = range(size * size).map((cell) =>
    h("td", { class: cell % (size + 1) ? "rw-wrong" : "rw-right-answer" }),
  );
  const upright = names.some((name) => name.length > 3);
  const heads = names.map((title, column) =>
    h("th", { scope: "col", title }, h("span", upright ? "rw-upright" : "", short[column])),
  );
  const rows = names.map((name, row) => {
    const link = button(short[row], () => open(row), { class: "rw-plain", title: `Open ${name}` });
    const own = cells.slice(row * size, (row + 1) * size);
    return h("tr", {}, h("th", { scope: "row" }, link), ...own);
  });
  const nameWidth = Math.max(...short.map((name) => name.length)) + 1;
  const corner = h("td", { style: `width:${nameWidth}ch` });
  const width = `--rw-columns:${size};min-width:${size * (letters + 0.7) + nameWidth + 2}ch`;
  const table = h("table", { class: "rw-class-grid", style: width });
  table.append(h("thead", {}, h("tr", {}, corner, ...heads)), h("tbody", {}, ...rows));
  return {
    el: scroller("rw-scroller", "Matrix of classes", table),
    draw(text, shade, counts) {
      for (const [cell, el] of cells.entries()) {
        const style = `--rw-shade:${(shade(cell) * 45).toFixed()}%`;
        write(set(el, { "data-value": counts[cell], style }), text(cell));
      }
    },
  };
}

function paintedGrid(names: string[], open: (index: number) => void): Grid {
  const size = names.length;
  const canvas = h("canvas", { role: "img", "aria-label": "Matrix of classes" });
  canvas.width = canvas.height = size;
  const words = h("span", {}, "Point at a cell, or tap it, to read it.");
  const opener = button("Open this true class", () => open(row), { hidden: true });
  const readout = h("p", "rw-muted", words, " ", opener);
  let read = (_cell: number) => "";
  let row = 0;
  function readUnder({ offsetX, offsetY }: MouseEvent): void {
    const place = (offset: number) =>
      clamp(Math.floor((offset / canvas.clientWidth) * size), 0, size - 1);
    const column = place(offsetX);
    row = place(offsetY);
    write(words, `${names[row]} predicted as ${names[column]}: ${read(row * size + column) || 0}`);
  }
  canvas.addEventListener("pointermove", readUnder);
  canvas.addEventListener("pointerup", (event) => {
    readUnder(event);
    // A finger cannot point without pressing, so it reads, and a button opens.
    opener.hidden = event.pointerType === "mouse";
    if (opener.hidden) open(row);
  });
  const pixels = new ImageData(size, size);
  return {
    el: h("div", "rw-class-picture", canvas, readout),
    draw(text, shade) {
      read = text;
      for (let cell = 0; cell < size * size; cell++) {
        // Mid-tones of the two class colours, which show on either theme.
        const color = cell % (size + 1) ? [30, 135, 200] : [215, 100, 20];
        pixels.data.set([...color, shade(cell) && 90 + shade(cell) * 165], cell * 4);
      }
      canvas.getContext("2d")?.putImageData(pixels, 0, 0);
    },
  };
}

/** What was pressed is about to be hidden, so the focus and the view go to the class's controls. */
function openClass(session: Session, index: number, from: HTMLElement): void {
  const chooser = from.closest(".rw")?.querySelector<HTMLElement>("select[aria-label=Class]");
  session.select(index + 1);
  chooser?.focus({ preventScroll: true });
  requestAnimationFrame(() => chooser?.scrollIntoView({ block: "nearest" }));
}

/** Built again for new data, and shown only in the view of all classes. */
function ofClasses(name: string, build: (classes: ClassesState, names: string[]) => View): View {
  const el = h("div", name);
  const viewOf = latest(({ classes, curves }: DataState) => {
    const names = curves.slice(1).map((curve) => curve.name);
    const view = build(classes as ClassesState, names);
    el.replaceChildren(view.el);
    return view;
  });
  return {
    el,
    update(now) {
      el.hidden = !now.overview;
      if (now.overview) viewOf(now.state._data).update(now);
    },
  };
}

export const classMatrix = (session: Session): View =>
  ofClasses("rw-class-matrix", (classes, names) => matrixOf(session, classes, names));

export const classTable = (session: Session, signal: AbortSignal): View =>
  ofClasses("rw-classes", (classes, names) => tableOf(session, classes, names, signal));

function matrixOf(session: Session, classes: ClassesState, names: string[]): View {
  const size = names.length;
  const open = (index: number) => openClass(session, index, title);
  const sizes = classes.summary.rows.slice(0, size).map(([cases]) => count(cases ?? 0).length);
  const grid: Grid =
    size > MOST_WRITTEN
      ? paintedGrid(names, open)
      : numberGrid(session.now.curves.slice(1), open, Math.max(...sizes));
  const title = heading("Answered cases", muted("true class by row, predicted by column"));
  const countsAt = counter(classes, size);
  return {
    el: h("div", "rw-contents", title, grid.el),
    update(now) {
      const { hide_numbers } = now.state;
      const counts = countsAt(now.point.source);
      // Saved weights are averaged over the cells.
      const rough = now.state._data.pooled && "tp_squares" in now.point.totals ? "≈" : "";
      const classSize = (cell: number) => classes.summary.rows[Math.floor(cell / size)][0] || 1;
      // The root makes a few mistakes visible beside a large class.
      const shade = (cell: number) =>
        hide_numbers ? 0 : Math.sqrt(counts[cell] / classSize(cell));
      const text = (cell: number) => masked(now, counts[cell] ? rough + count(counts[cell]) : "");
      grid.draw(text, shade, counts);
    },
  };
}

function tableOf(session: Session, classes: ClassesState, names: string[], signal: AbortSignal) {
  const long = longTable("Classes", signal);
  const aside = muted("on all cases; choose one to explore it against the rest");
  const el = h("div", "rw-contents", heading("Classes", aside), long.el);
  const { rows: figures, columns, averages } = classes.summary;

  function rowOf(values: (number | null)[], index: number): LongRow {
    const name = names[index] ?? `${averages[index - names.length]} average`;
    const link = { class: "rw-plain rw-link", title: name };
    const head = index in names ? button(name, () => openClass(session, index, el), link) : name;
    const cells = values.map((value, place) =>
      h("td", {}, place ? masked(session.now, decimal(value)) : count(value ?? 0)),
    );
    const row = h("tr", { "data-row": name }, h("th", { scope: "row" }, head), ...cells);
    return { el: row, name, value: (column) => values[column] ?? Number.NaN, draw() {} };
  }
  const fill = latest((_isHidden: boolean) => {
    const rows = figures.map(rowOf);
    const labels = ["Class", ...columns.map((name) => HEADINGS[name])];
    const footers = rows.splice(names.length).map((row) => row.el);
    for (const [place, { sorter }] of long.hold(labels, rows, footers).entries())
      write(sorter, labels[place]);
  });
  return { el, update: (now: Snapshot) => fill(now.state.hide_numbers) };
}
