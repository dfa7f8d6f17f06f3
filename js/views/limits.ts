// The limits of a search, as a row of controls each.
import { parseNumber } from "../core/format";
import { METRICS } from "../core/metrics";
import type { Limit } from "../core/protocol";
import { button, h, select } from "../dom";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { NOT_A_NUMBER } from "./fields";
import { named } from "./sentences";
import { labelOf, offered } from "./words";

const FIRST: Limit = { metric: "recall", sign: 1, bound: 0.9 };

function limitRow(limit: Limit, now: Snapshot, onRemove: () => void) {
  const metric = select(
    "Limited metric",
    offered(Object.keys(METRICS), now).map((name) => [name, named(name, now)]),
  );
  const sign = select("Kind of limit", [
    ["1", "at least"],
    ["-1", "at most"],
  ]);
  const bound = h("input", { type: "text", "aria-label": "Limit", autocomplete: "off" });
  [metric.value, sign.value, bound.value] = [limit.metric, `${limit.sign}`, `${limit.bound}`];
  metric.addEventListener("change", () => {
    sign.value = METRICS[metric.value].better > 0 ? "1" : "-1";
    bound.value = "";
  });
  const remove = button("×", onRemove, { "aria-label": "Remove this limit", class: "rw-plain" });
  return {
    el: h("span", "rw-limit", "with", metric, sign, bound, remove),
    read: (): Limit => ({
      metric: metric.value,
      sign: Number(sign.value),
      bound: parseNumber(bound.value),
    }),
  };
}

/** The rows stand before the button that adds one. */
export function limitRows(session: Session) {
  const rows = new Set<ReturnType<typeof limitRow>>();
  const el = button("Add a limit", () => add(FIRST).querySelector("select")?.focus());
  function add(limit: Limit): HTMLElement {
    const row = limitRow(limit, session.now, () => {
      rows.delete(row);
      row.el.remove();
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

export function problemWith({ metric, bound }: Limit, now: Snapshot): string {
  if (Number.isNaN(bound)) return NOT_A_NUMBER;
  const isWeighted = "tp_squares" in now.scenario.table.total;
  if (metric === "flagged" && bound > 0 && bound < 1 && !isWeighted) {
    return "Flagged is a number of cases. For a share, limit the share flagged.";
  }
  const tooLarge = METRICS[metric].parts && bound > 1;
  return tooLarge ? `${labelOf(metric, now)} is at most 1. Type ${bound}% or ${bound / 100}.` : "";
}
