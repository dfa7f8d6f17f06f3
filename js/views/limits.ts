// The limits of a search, as a row of controls each.

import { parseNumber } from "../core/format";
import { METRICS } from "../core/metrics";
import { isShare } from "../core/outcome";
import { type Limit, ZONE_LABELS } from "../core/protocol";
import { button, cross, h, offer, select, textBox } from "../dom";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { sideText } from "../wording/searches";
import { labelOf, named, offered } from "../wording/words";
import { NOT_A_NUMBER } from "./fields";

const FIRST: Limit = { metric: "recall", sign: 1, bound: 0.9 };

function limitRow(limit: Limit, now: Snapshot, onRemove: () => void) {
  const metric = select("Limited metric", (name) => {
    sign.value = METRICS[name]?.better > 0 ? "1" : "-1";
    bound.value = "";
  });
  const names = offered(Object.keys({ ...METRICS, ...ZONE_LABELS }), now);
  offer(metric, names, (name) => named(name, now));
  const sign = offer(select("Kind of limit"), [1, -1], sideText);
  const bound = textBox({ "aria-label": "Limit", value: `${limit.bound}`.replace("NaN", "") });
  [metric.value, sign.value] = [limit.metric, `${limit.sign}`];
  return {
    el: h("span", "rw-limit", "with", metric, sign, bound, cross("Remove this limit", onRemove)),
    read: () => ({
      metric: metric.value,
      sign: Number(sign.value),
      bound: parseNumber(bound.value),
    }),
  };
}

/** The rows stand before the button that adds one. */
export function limitRows(session: Session, onChange: () => void) {
  const rows = new Set<ReturnType<typeof limitRow>>();
  const el = button("Add a limit", () => {
    add(FIRST).querySelector("select")?.focus();
    onChange();
  });
  function add(limit: Limit): HTMLElement {
    const row = limitRow(limit, session.now, () => {
      rows.delete(row);
      row.el.remove();
      onChange();
      el.focus();
    });
    rows.add(row);
    el.before(row.el);
    return row.el;
  }
  return {
    el,
    read: () => [...rows].map((row) => row.read()),
    show(limits: Limit[]): void {
      for (const row of rows) row.el.remove();
      rows.clear();
      limits.forEach(add);
    },
  };
}

/** What is wrong with a limit as it was typed. */
export function typingProblem({ metric, bound }: Limit, now: Snapshot): string {
  if (Number.isNaN(bound)) return NOT_A_NUMBER;
  if (isShare(metric) && !(bound >= 0 && bound <= 1))
    return `${labelOf(metric, now)} lies between 0% and 100%.`;
  const isNegative = bound < 0 && /^(flagged|reviewed)/.test(metric);
  return isNegative ? "A number of cases cannot be negative." : "";
}

/** In Python's order. Of two limits of one kind on one metric, the stricter stands. */
export function strictest(limits: Limit[]): Limit[] {
  const kept = new Map<string, Limit>();
  for (const limit of limits.toSorted((a, b) => b.sign - a.sign)) {
    const [key, { sign, bound }] = [`${limit.metric} ${limit.sign}`, limit];
    const other = kept.get(key);
    if (!other || (bound - other.bound) * sign > 0) kept.set(key, limit);
  }
  return [...kept.values()];
}
