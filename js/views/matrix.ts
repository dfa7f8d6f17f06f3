import { count, percent } from "../core/format";
import type { Outcome } from "../core/outcome";
import type { RowsQuery } from "../core/protocol";
import { button, h, heading, muted, set, type View, write } from "../dom";
import type { Snapshot } from "../snapshot";
import { countedAs } from "../wording/captions";
import { ABOUT_CELLS } from "../wording/help";
import {
  about,
  CELL_NAMES,
  changeFromPin,
  figure,
  masked,
  rangeText,
  sideNames,
} from "../wording/words";

type Cell = RowsQuery["cell"];

const IN_ROWS = ["tn", "review_negative", "fp", "fn", "review_positive", "tp"] as const;
const ERROR_TYPES: Partial<Record<Cell, string>> = { fp: "type I", fn: "type II" };

interface Options {
  /** Makes the cells buttons. */
  onPick?: (cell: Cell) => void;
  /** A second name for each cell. */
  asides?: Partial<Record<Cell, string>>;
}

export function matrix({ onPick, asides = ERROR_TYPES }: Options) {
  const note = muted();
  const columns = [h("span", "rw-column"), h("span", "rw-column")];
  const rows = [h("span", "rw-row rw-negative"), h("span", "rw-row rw-positive")];
  const middle = h("span", "rw-column", "to review");
  const cells = IN_ROWS.map((cell) => cellView(cell, asides[cell] ?? "", onPick));
  const boxes = cells.map((cell) => cell.el);
  const grid = h("div", "rw-cells", h("span"), columns[0], middle, columns[1]);
  grid.append(rows[0], ...boxes.slice(0, 3), rows[1], ...boxes.slice(3));
  const el = h("div", "rw-matrix", heading("Confusion matrix", note), grid);
  return {
    el,
    mark(picked?: Cell) {
      for (const box of boxes) set(box, { "aria-expanded": `${box.dataset.cell === picked}` });
    },
    update(now: Snapshot) {
      el.hidden = now.overview || now.scenario.table.labelled === 0;
      middle.hidden = !now.outcome.hasZone;
      el.classList.toggle("rw-zoned", now.outcome.hasZone);
      const { curve, scenario, shown } = now;
      const { tp, fp } = scenario.table.total;
      const remarks = [shown.length > 1 && curve.shortName, countedAs(now)];
      write(note, remarks.filter(Boolean).join(", "));
      sideNames(now).forEach((side, index) => {
        write(columns[1 - index], side);
        write(set(rows[1 - index], { title: curve.words[index] }), curve.words[index]);
      });
      const { labelled, state, columns: totals } = scenario.table;
      const isRescaled = scenario.prevalence !== null;
      const isMarked = isRescaled || labelled !== null || (state.isWeighted && "rough" in totals);
      // Sized for the longest count there can be, so nothing moves during a drag.
      const hasFractions = isRescaled || state.isWeighted;
      const digits = count(scenario.total || tp + fp).length;
      const longest = scenario.table.labelled ? 2 * digits : digits;
      const letters = Math.max(longest, hasFractions ? 6 : 4) + Number(isMarked);
      set(grid, { style: `--rw-letters:${Math.max(letters, 5)}` });
      for (const cell of cells) cell.update(now);
    },
  };
}

function casesIn(cell: Cell, { ruleIn, ruleOut }: Outcome): number {
  if (cell === "review_positive") return ruleOut.tp - ruleIn.tp;
  if (cell === "review_negative") return ruleOut.fp - ruleIn.fp;
  return (cell === "tp" || cell === "fp" ? ruleIn : ruleOut)[cell];
}

function cellView(cell: Cell, aside: string, onPick?: (cell: Cell) => void): View {
  const isPositive = ["tp", "fn", "review_positive"].includes(cell);
  const value = h("span", "rw-value");
  const change = h("span", "rw-change");
  const share = h("span");
  const bar = h("span");
  const whose = h("span");
  const kind = h("span", "rw-error-type", aside);
  const title = `${ABOUT_CELLS[cell] ?? ""} Click to read these cases.`.trim();
  const el = onPick
    ? button("", () => onPick(cell), { title, "aria-expanded": "false" })
    : h("div");
  set(el, { "data-cell": cell }).append(
    h("span", "rw-cell-name", cell.startsWith("review") ? "Reviewed" : CELL_NAMES[cell], " ", kind),
    value,
    change,
    h("span", "rw-share", share, whose),
    h("span", "rw-bar", bar),
  );
  return {
    el,
    update(now) {
      const { point, pinned, curve, state, outcome } = now;
      el.hidden = cell.startsWith("review") && !outcome.hasZone;
      if (el.hidden) return;
      el.style.visibility = cell === "tn" && curve.table.detector ? "hidden" : "";
      const own = casesIn(cell, outcome);
      const name = cell.startsWith("review") ? "" : cell;
      const ofClass = isPositive ? point.tp + point.fn : point.fp + point.tn;
      const part = rangeText(isPositive ? "recall" : "fpr", outcome) ? Number.NaN : own / ofClass;
      set(el, { "data-value": now.awaited === null && own });
      write(value, figure(now, name, own));
      const isKnown = !Number.isNaN(part);
      write(share, isKnown ? masked(now, about("recall", outcome) + percent(part)) : "\u00a0");
      write(whose, isKnown ? ` of ${curve.words[Number(!isPositive)]}` : "");
      change.hidden = !pinned;
      const moved = changeFromPin(now, name, (one) => casesIn(cell, one));
      write(change, outcome.hasZone ? moved : `${moved} vs pin`);
      bar.style.transform = `scaleX(${(!state.hide_numbers && part) || 0})`;
    },
  };
}
