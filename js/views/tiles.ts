// The metric tiles and the line beneath, which explains the tile under the pointer.
import { count, decimal, intervalText, metricValue, percent, signed } from "../core/format";
import { CELLS, type Cell, METRICS, measure, total } from "../core/metrics";
import { h, set, type View, write } from "../dom";
import { latest } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { about, cases, labelOf, masked, sentence } from "./words";

function cellsUsed(name: string, { scenario }: Snapshot): Cell[] {
  const { formula } = METRICS[name];
  return CELLS.filter((cell) =>
    name === "cost" ? scenario.costs[cell] !== 0 : formula.includes(cell.toUpperCase()),
  );
}

/** "Precision = TP / (TP + FP) = 164 / (164 + 94) = 0.636", in the pieces of a sentence. */
function workings(name: string, now: Snapshot): string[] {
  const { point, scenario } = now;
  let { formula } = METRICS[name];
  if (name === "cost") {
    const term = (cell: Cell) => {
      const each = scenario.costs[cell];
      const own = masked(now, count(scenario.costOf(cell, point, point.totals)));
      return each === null
        ? `${own} for these ${cell.toUpperCase()}`
        : `${count(each)} × ${cell.toUpperCase()}`;
    };
    formula = cellsUsed(name, now).map(term).join(" + ") || "0";
  }
  const filled = formula
    .replace(/\bt\b/g, `${point.threshold}`)
    .replace(/[TF][PN]/g, (cell) => masked(now, count(point[cell.toLowerCase() as Cell])));
  const value = measure(name, point);
  const why = name === "net_benefit" ? "needs a probability below 1" : "a division by zero";
  const result = Number.isNaN(value)
    ? `undefined (${why})`
    : about(name, point) + metricValue(name, value);
  const interval = intervalOf(name, now);
  return [
    "",
    labelOf(name, now),
    ` = ${formula} = ${filled} = `,
    masked(now, result),
    interval && `, with a 95% interval of ${interval}.`,
  ];
}

function intervalOf(name: string, now: Snapshot): string {
  const interval = now.state.hide_numbers ? null : now.interval(name);
  return interval ? intervalText(name, interval) : "";
}

/** What a metric is made of, where that is short enough to say. */
function makeUp(name: string, { point, state }: Snapshot): string {
  if (state.hide_numbers) return "";
  if (name === "flagged") return `${percent(measure("flagged_share", point))} of cases`;
  if (name === "cost") return `${count(point.cost / total(point))} per case`;
  return METRICS[name].parts?.map((cells) => count(total(point, cells))).join(" / ") ?? "";
}

function tile(name: string, explain: (name?: string) => void): View {
  const [label, value, change] = [
    h("span", "rw-muted"),
    h("span", "rw-value"),
    h("span", "rw-change"),
  ];
  const [parts, range] = [h("span"), h("span", { title: "95% confidence interval" })];
  const el = h(
    "div",
    { "data-metric": name, tabindex: 0, role: "group" },
    label,
    value,
    change,
    h("span", "rw-details", range, parts),
  );
  for (const event of ["pointerenter", "focus"]) el.addEventListener(event, () => explain(name));
  for (const event of ["pointerleave", "blur"]) el.addEventListener(event, () => explain());
  return {
    el,
    update(now) {
      const { point, pinned } = now;
      const amount = measure(name, point);
      set(el, { "data-value": now.awaited === null && amount, "aria-label": labelOf(name, now) });
      write(label, labelOf(name, now));
      const isCount = name === "flagged" || name === "cost";
      write(
        value,
        isCount ? cases(now, amount, name) : masked(now, about(name, point) + decimal(amount)),
      );
      const interval = intervalOf(name, now);
      write(parts, makeUp(name, now));
      write(range, interval && `95% CI ${interval}`);
      change.hidden = !pinned;
      if (pinned)
        write(
          change,
          `${masked(now, signed(metricValue(name, amount - measure(name, pinned))))} vs pin`,
        );
    },
  };
}

/** Write pieces into a line, with every second one in bold. */
export function stressed(el: HTMLElement, pieces: string[]): void {
  if (el.childElementCount !== pieces.length) {
    el.replaceChildren(...pieces.map((_, index) => h(index % 2 ? "strong" : "span")));
  }
  pieces.forEach((piece, index) => {
    write(el.children[index], piece);
  });
}

export function tiles(session: Session): View {
  const row = h("div", "rw-tiles");
  const line = h("p", "rw-sentence");
  // Never seen: it holds open the room for the longest sentence, so that nothing below jumps.
  const spacer = h("p", { class: "rw-spacer", "aria-hidden": "true" });
  const spoken = h("p", { class: "rw-unseen", "aria-live": "polite" });
  const el = h("div", "rw-results", row, h("div", "rw-line", line, spacer), spoken);
  let explained: string | undefined;
  let speaking: ReturnType<typeof setTimeout>;

  function say(): void {
    const { now } = session;
    const name = now.metrics.find((metric) => metric === explained && now.awaited === null);
    const pin = now.pinned ? ` The pin is at ${now.pinned.threshold}.` : "";
    const pieces = name ? workings(name, now) : sentence(now);
    if (!name) pieces[pieces.length - 1] += pin;
    stressed(line, pieces);
    const lit = name && cellsUsed(name, now).join(" ");
    set(el.closest(".rw") ?? el, { "data-lit": lit });
    // The slider speaks for itself; every other way of moving is announced once it rests.
    clearTimeout(speaking);
    speaking = setTimeout(() => {
      if (document.activeElement?.role !== "slider") write(spoken, pieces.join(""));
    }, 500);
  }
  function explain(name?: string): void {
    explained = name ?? row.querySelector<HTMLElement>(":focus-visible")?.dataset.metric;
    say();
  }

  const tilesFor = latest((names: string) => {
    const views = names
      .split(",")
      .filter(Boolean)
      .map((name) => tile(name, explain));
    row.replaceChildren(...views.map((view) => view.el));
    return views;
  });
  const reserve = latest((..._settings: unknown[]) => {
    const { point, scenario, metrics, pinned } = session.now;
    const { tp, fp } = scenario.row(scenario.table.last);
    const longest = { ...point, threshold: 0.0000888, tp, fp, fn: 0, tn: 0 };
    set(spacer, {
      "data-text": `${sentence({ ...session.now, point: longest, awaited: null }).join("")} 000${pinned ? " The pin is at 0.000." : ""}`,
    });
    row.classList.toggle(
      "rw-short",
      tp + fp < 1000 && Number.isInteger(tp) && Number.isInteger(fp),
    );
    const widest = Math.max(tp + fp, metrics.includes("cost") ? scenario.costSize : 0);
    // A change from the pin needs more room than most values.
    row.style.setProperty(
      "--rw-letters",
      `${Math.max(count(widest).length + (pinned ? 2 : 0), pinned ? 8 : 5)}`,
    );
  });

  return {
    el,
    update(now) {
      for (const view of tilesFor(`${now.metrics}`)) view.update(now);
      reserve(now.scenario, !now.pinned, `${now.metrics}`);
      say();
    },
  };
}
