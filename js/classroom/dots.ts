// Single cases as dots: on the score axis, and in the cells of the matrix.

import { shareOf } from "../core/axis";
import { rounded } from "../core/format";
import { CELLS } from "../core/metrics";
import { range } from "../core/numbers";
import type { Table } from "../core/table";
import { h, image, onResize, prefersStillness, set, type View } from "../dom";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { matrix } from "../views/matrix";

export interface Case {
  positive: boolean;
  score: number;
  /** The first row of the table that flags it. */
  row: number;
}

/** A complete, unweighted table gives back its cases. */
export function casesOf({ columns, thresholds, last }: Table): Case[] {
  const inRow = (row: number, positive: boolean, column: Float64Array) =>
    range(column[row] - column[row - 1]).map(() => ({ positive, score: thresholds[row], row }));
  const rows = range(last + 1).slice(1);
  return rows.flatMap((row) => [...inRow(row, true, columns.tp), ...inRow(row, false, columns.fp)]);
}

/** The positives, and the negatives. */
export const byClass = (cases: Case[]): Case[][] =>
  [true, false].map((side) => cases.filter((one) => one.positive === side));

/** Positives are diamonds and negatives circles, so colour is never the only cue. */
export const dot = (positive: boolean): HTMLElement =>
  h("span", `rw-dot ${positive ? "rw-positive" : "rw-negative"}`);

/** `table` is the one that the case came from. A finer one may have taken its place on screen. */
const isFlagged = ({ row }: Case, table: Table, { point }: Snapshot) =>
  row <= table.rowAt(point.threshold);

export function dotStrip(session: Session, signal: AbortSignal, some?: Case[]): View {
  const { table } = session.now.scenario;
  const cases = some ?? casesOf(table);
  const dots = cases.map((one) =>
    set(dot(one.positive), { title: `score ${rounded(one.score, 6)}` }),
  );
  const tiedWith = (one: Case) =>
    cases.filter(({ row, positive }) => row === one.row && positive === one.positive);
  const isTied = cases.some((one) => tiedWith(one).length > 6);
  const el = image(isTied ? "rw-strip rw-tied" : "rw-strip", "Each case, at its score", ...dots);

  /** Stack the dots that would touch, away from the middle. */
  function arrange(): void {
    const size = dots[0].offsetWidth + 2;
    const lanes: number[][] = [[], []];
    const room = Math.max(Math.floor((el.clientHeight / 2 - size * 0.2) / size), 1);
    const placed = cases.map((one) => {
      const share = shareOf(session.now.curve.axis, one.score);
      // Many cases with one score, as with ratings, stand in several columns around it.
      const tied = tiedWith(one);
      const columns = Math.ceil(tied.length / room);
      const shift = ((tied.indexOf(one) % columns) - (columns - 1) / 2) * size;
      const [mine, x] = [lanes[Number(one.positive)], share * el.clientWidth];
      const free = mine.findIndex((last) => Math.abs(last - x) >= size);
      const alone = free < 0 ? mine.length : free;
      const lane = columns > 1 ? Math.floor(tied.indexOf(one) / columns) : alone;
      mine[lane] = x;
      return { share, lane, shift };
    });
    const deepest = Math.max(...lanes.map((side) => side.length - 1), 1);
    const step = Math.min(size, (el.clientHeight / 2 - size * 1.2) / deepest);
    placed.forEach(({ share, lane, shift }, index) => {
      const offset = (size * 0.7 + lane * step) * (cases[index].positive ? 1 : -1);
      dots[index].style.left = `calc(${share * 100}% + ${shift}px)`;
      dots[index].style.top = `calc(50% + ${offset}px)`;
    });
  }
  onResize(el, signal, arrange);
  return {
    el,
    update(now) {
      for (const [index, one] of cases.entries())
        dots[index].classList.toggle("rw-spared", !isFlagged(one, table, now));
    },
  };
}

export const MEANINGS = { tp: "caught", fp: "false alarm", fn: "missed", tn: "cleared" };

export function dotMatrix(session: Session): View {
  const view = matrix({ asides: MEANINGS });
  const { table } = session.now.scenario;
  const cases = casesOf(table);
  const dots = cases.map(({ positive }) => dot(positive));
  const pens: Record<string, HTMLElement> = {};
  for (const cell of CELLS) {
    pens[cell] = h("span", "rw-pen");
    // Unseen dots hold open the room for the whole class, so nothing jumps.
    const room = cases.filter(({ positive }) => positive === (cell === "tp" || cell === "fn"));
    const spacer = h("span", "rw-pen rw-pen-spacer", ...room.map(() => h("span")));
    const both = h("span", "rw-pens", pens[cell], spacer);
    view.el.querySelector(`[data-cell=${cell}] .rw-bar`)?.replaceWith(both);
  }
  return {
    el: view.el,
    update(now) {
      view.update(now);
      const moves = cases.flatMap((one, index) => {
        const flagged = isFlagged(one, table, now);
        const pen = pens[one.positive ? (flagged ? "tp" : "fn") : flagged ? "fp" : "tn"];
        const el = dots[index];
        if (el.parentNode === pen) return [];
        return { el, pen, flagged, from: el.isConnected && el.getBoundingClientRect() };
      });
      for (const { el, pen, flagged } of moves) {
        pen.append(el);
        el.classList.toggle("rw-spared", !flagged);
      }
      for (const { el, from } of prefersStillness() ? [] : moves) {
        if (!from) continue;
        for (const running of el.getAnimations()) running.cancel();
        const to = el.getBoundingClientRect();
        const start = `${from.x - to.x}px ${from.y - to.y}px`;
        el.animate({ translate: [start, "0 0"] }, { duration: 450, easing: "ease-in-out" });
      }
    },
  };
}
