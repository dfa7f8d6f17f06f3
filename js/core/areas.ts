import { measure, type Row } from "./metrics";

function sumOfSteps(rows: Row[], term: (before: Row, after: Row) => number): number {
  return rows.reduce((area, row, index) => area + (index && (term(rows[index - 1], row) || 0)), 0);
}

const gain = (metric: string, before: Row, after: Row) =>
  measure(metric, after) - measure(metric, before);

const meanRecall = (a: Row, b: Row) => (measure("recall", a) + measure("recall", b)) / 2;

export const rocArea = (rows: Row[]): number =>
  sumOfSteps(rows, (a, b) => gain("fpr", a, b) * meanRecall(a, b));

export const averagePrecision = (rows: Row[]): number =>
  sumOfSteps(rows, (a, b) => gain("recall", a, b) * measure("precision", b));

/** Where the drawn ROC curve has equal false positive and false negative rates. */
export function equalErrorRate(rows: Row[]): number {
  const gap = (row: Row) => measure("fpr", row) - measure("fnr", row);
  const crossed = rows.findIndex((row) => gap(row) >= 0);
  const [before, after] = [rows[crossed - 1], rows[crossed]];
  const share = gap(before) / (gap(before) - gap(after));
  return measure("fpr", before) + share * gain("fpr", before, after);
}
