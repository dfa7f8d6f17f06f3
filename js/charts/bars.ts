// The score distribution of one class, as one polygon: only that can split a bin.

import { forward } from "../core/axis";
import { flagged, type Row } from "../core/metrics";
import { clamp, range, sum } from "../core/numbers";
import type { Snapshot } from "../snapshot";
import { type Shape, through } from "./surface";

interface Bar {
  left: number;
  right: number;
  height: number;
  /** The row at which the whole bar is flagged. */
  row: number;
}

export function barsOf({ scenario: { table }, curve: { axis } }: Snapshot, cell: string): Bar[] {
  // A table has bars for each class, or else for all its cases and for the labelled ones.
  if ((cell === "tp" || cell === "fp") === (table.labelled !== null)) return [];
  const { edges, ends, domain, transform } = axis;
  const position = (value: number) => clamp(forward(transform, value), ...domain);
  const rows = edges
    ? [ends[0], ...edges, ends[1]].map((edge) => table.rowAt(edge))
    : range(table.last + 1);
  const bounds = [domain[0], ...(edges ?? []).map(position), domain[1]];
  const gap = (domain[1] - domain[0]) / 1400;
  function countsOf(name: string): number[] {
    const parts = name === "labelled" ? ["tp_labelled", "fp_labelled"] : [name];
    const total = (row: number) => sum(parts.map((part) => table.columns[part][row]));
    const flagged = rows.map((row, index) => {
      if (table.complete || !edges || !index || index > edges.length || row === table.last)
        return total(row);
      // A pooled step may span several bins, and is spread evenly over them.
      const [from, to] = [row, row + 1].map((end) => position(table.thresholds[end]));
      const share = (bounds[index] - from) / (to - from) || 0;
      return total(row) + share * (total(row + 1) - total(row));
    });
    return flagged.slice(1).map((sofar, index) => Math.abs(sofar - flagged[index]));
  }
  const counts = countsOf(cell);
  const tallest = Math.max(...(cell === "tp_labelled" ? countsOf("labelled") : counts));
  return counts.flatMap((cases, index) => {
    const row = Math.max(rows[index], rows[index + 1]);
    const centre = position(table.thresholds[row]);
    const [left, right] = edges
      ? [bounds[index] + gap, bounds[index + 1] - gap]
      : [centre - axis.bar_width / 2, centre + axis.bar_width / 2];
    // A lone case among millions still gets a visible bar.
    const height = Math.max(cases / tallest, 0.03) * (cell === "fp" || cell === "cases" ? 1 : -1);
    return cases ? [{ left, right, height, row }] : [];
  });
}

export function outline(bars: Bar[]): Shape {
  bars.sort((a, b) => a.left - b.left);
  return bars.flatMap(({ left, right, height }) => {
    // Lifted off the middle, so that the classes do not touch.
    const base = Math.sign(height) * 0.015;
    const top = base + height * 0.985;
    return through([left, left, right, right], [base, top, top, base]);
  });
}

export function flaggedBars(now: Snapshot, cell: string, point: Row): Bar[] {
  const [{ table }, { axis }] = [now.scenario, now.curve];
  const row = table.rowAt(point.threshold);
  return barsOf(now, cell).flatMap((bar) => {
    if (bar.row <= row && (table.complete || !axis.edges)) return [bar];
    if (!axis.edges || !flagged(point)) return [];
    const cut = clamp(forward(axis.transform, point.threshold), bar.left, bar.right);
    const part = table.sign > 0 ? { ...bar, left: cut } : { ...bar, right: cut };
    return part.right > part.left ? [part] : [];
  });
}
