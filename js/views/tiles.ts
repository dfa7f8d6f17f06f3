// The metric tiles and the line beneath, which explains the tile under the pointer.

import { count, intervalText, isCount, percent } from "../core/format";
import { CELLS, type Cell, everyone, flagged, isProportion, METRICS, total } from "../core/metrics";
import { Outcome } from "../core/outcome";
import { RULE_OUT } from "../core/protocol";
import { h, muted, onAttention, set, stressed, type View, write } from "../dom";
import { derived, latest } from "../latest";
import { promiseOn } from "../limits";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { ABOUT_METRICS } from "../wording/help";
import {
  about,
  cases,
  changeFromPin,
  figure,
  masked,
  rangeText,
  sentence,
  tileLabel,
} from "../wording/words";

function cellsUsed(name: string, { scenario }: Snapshot): Cell[] {
  if (name === "cost") return CELLS.filter((cell) => scenario.costs[cell] !== 0);
  return name === "flagged"
    ? ["tp", "fp"]
    : (METRICS[name]?.[isProportion(name) ? "among" : "cells"] ?? []);
}

/** At the rule-out end the reviewed cases count as flagged, and at the rule-in end as not. */
function cellsLit(name: string, now: Snapshot): string[] {
  const used = cellsUsed(name, now);
  const [positive, negative]: Cell[] = RULE_OUT.includes(name) ? ["tp", "fp"] : ["fn", "tn"];
  const has = (cell: Cell) =>
    now.outcome.hasZone && (name === "reviewed" || name === "cost" || used.includes(cell));
  return [...used, has(positive) ? "review_positive" : "", has(negative) ? "review_negative" : ""];
}

/** A metric's formula, and the same with the numbers filled in. */
function formulaOf(name: string, now: Snapshot): string[] {
  const { outcome, scenario } = now;
  if (name === "reviewed") {
    const ends = [outcome.ruleOut, outcome.ruleIn].map((end) => cases(now, flagged(end)));
    return ["flagged or reviewed − flagged", ends.join(" − ")];
  }
  if (name !== "cost") {
    const [{ formula }, point] = [METRICS[name], outcome.endFor(name)];
    const filled = formula.replace(/[TF][PN]/g, (cell) =>
      figure(now, point.sides ? cell.toLowerCase() : "", point[cell.toLowerCase() as Cell]),
    );
    if (point.sides && name.startsWith("flagged"))
      return name === "flagged" ? ["the cases past the threshold"] : ["flagged / all cases"];
    if (rangeText(name, outcome)) return [formula];
    if (name === "fp_per_unit")
      return [formula, filled.replace("units", count(point.units ?? NaN))];
    return [formula, filled.replace(/\bt\b/g, `${point.threshold}`)];
  }
  const terms = cellsUsed(name, now).map((cell) => {
    const [each, sign] = [scenario.costs[cell], cell.toUpperCase()];
    if (each === null) return [`the cost of each ${sign}`, figure(now, name, outcome.costOf(cell))];
    // A reviewed case counts as decided rightly.
    const end = cell === "tp" || cell === "fn" ? outcome.ruleOut : outcome.ruleIn;
    return [`${count(each)} × ${sign}`, `${count(each)} × ${cases(now, end[cell])}`];
  });
  const review = count(scenario.costs.review ?? 0);
  if (outcome.hasZone)
    terms.push([`${review} × reviews`, `${review} × ${cases(now, outcome.value("reviewed"))}`]);
  return [0, 1].map((nth) => terms.map((term) => term[nth]).join(" + ") || "0");
}

/** "Precision = TP / (TP + FP) = 164 / (164 + 94) = 0.636", in the pieces of a sentence. */
function workings(name: string, now: Snapshot): string[] {
  const { outcome } = now;
  const [steps, value] = [formulaOf(name, now), outcome.value(name)];
  const whyNot = name === "net_benefit" ? "needs a probability below 1" : "a division by zero";
  const why = now.scenario.table.total.unknown ? "some scores have no labels" : whyNot;
  const vague = rangeText(name, outcome);
  const result = Number.isNaN(value) && !vague ? `undefined (${why})` : figure(now, name, value);
  const interval = !vague && intervalOf(name, now);
  const end = RULE_OUT.includes(name)
    ? " Rule-out means at the start of the review zone: reviewed cases count as flagged."
    : " Rule-in means at the threshold: reviewed cases count as not flagged.";
  const reviews = outcome.hasZone && name !== "reviewed" && name !== "cost" ? end : "";
  const meaning = now.overview || !ABOUT_METRICS[name] ? "" : ` (${ABOUT_METRICS[name]})`;
  const ending = (interval ? `, with a 95% interval of ${interval}.` : ".") + reviews;
  const working = `${meaning} = ${steps.join(" = ")} = `;
  return ["", tileLabel(name, now), working, masked(now, result), ending];
}

function intervalOf(name: string, now: Snapshot): string {
  const interval = now.state.hide_numbers ? null : now.outcome.interval(name);
  const mark = now.scenario.table.labelled ? "" : about(name, now.outcome);
  return interval ? mark + intervalText(name, interval) : "";
}

/** What a metric is made of, where that is short enough to say. */
function makeUp(name: string, now: Snapshot): string {
  const { outcome, state } = now;
  const point = outcome.endFor(name);
  if (state.hide_numbers) return "";
  const { detector } = now.curve.table;
  if (name === "fp_per_unit")
    return detector?.units ? `${count(point.fp)} / ${count(detector.units)}` : "needs n_units";
  if (detector && isCount(name)) return "";
  if (name === "cost")
    return `${figure(now, name, outcome.value(name) / everyone(point))} per case`;
  if (isCount(name))
    return `${about(`${name}_share`, outcome)}${percent(outcome.value(`${name}_share`))} of cases`;
  if (point.sides && !outcome.isTold(name)) return "needs more labels";
  if (point.sides && name === "flagged_share") return "";
  const counted = (cells: Cell[]) => {
    // A whole side is a count of rows, whatever their labels.
    const isSide = cells.length === 2 && cells[0][1] === cells[1][1];
    const isExact = point.sides && (isSide || !outcome.isEstimate(cells, point));
    return isExact ? count(total(point, cells)) : cases(now, total(point, cells));
  };
  const { hits, among } = METRICS[name];
  return among.length ? `${counted(hits)} / ${counted(among)}` : "";
}

function tile(name: string, explain: (name?: string) => void): View {
  const label = muted();
  const value = h("span", "rw-value");
  const change = h("span", "rw-change");
  const [parts, range] = [h("span"), h("span")];
  const el = h("div", { "data-metric": name, tabindex: 0, role: "group" });
  el.append(label, value, change, h("span", "rw-details", range, parts));
  onAttention(el, (isOn) => explain(isOn ? name : undefined));
  return {
    el,
    update(now) {
      const { outcome, pinned } = now;
      const amount = outcome.value(name);
      set(el, { "data-value": now.awaited === null && amount, "aria-label": tileLabel(name, now) });
      write(label, tileLabel(name, now));
      const [interval, isVague] = [intervalOf(name, now), Boolean(rangeText(name, outcome))];
      el.classList.toggle("rw-vague", isVague);
      write(value, figure(now, name, amount));
      write(parts, makeUp(name, now));
      // A promise is tested from one side, so the interval would seem to contradict it.
      const limit = promiseOn(name, now);
      const promise = limit && `promised ${limit.sign > 0 ? "≥" : "≤"} ${limit.bound}`;
      write(range, promise ?? (interval && (isVague ? "95% CI" : `95% CI ${interval}`)));
      change.hidden = !pinned;
      write(change, `${changeFromPin(now, name, (one) => one.value(name))} vs pin`);
    },
  };
}

function aboutPin({ pinned, outcome }: Snapshot): string {
  if (!pinned) return "";
  const noZone = outcome.hasZone ? ", with no review zone" : "";
  const zone = pinned.hasZone ? `, with review from ${pinned.ruleOut.threshold}` : noZone;
  return ` The pin is at ${pinned.ruleIn.threshold}${zone}.`;
}

/** On a phone the tiles are far below the slider, so the sentence also stands right under it. */
export function leadingSentence(): View {
  const el = h("p", { class: "rw-lead", "aria-hidden": "true" });
  return { el, update: (now) => stressed(el, sentence(now)) };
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
    const pieces = name ? workings(name, now) : sentence(now);
    if (!name) pieces[pieces.length - 1] += aboutPin(now);
    stressed(line, pieces);
    const lit = name && cellsLit(name, now).filter(Boolean).join(" ");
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
    const views = names ? names.split(",").map((name) => tile(name, explain)) : [];
    row.replaceChildren(...views.map((view) => view.el));
    return views;
  });
  const reserve = derived(
    (now) => [now.scenario, aboutPin(now), `${now.metrics}`],
    (now) => {
      const { point, scenario, metrics, pinned } = now;
      const { total: all } = scenario.table;
      const [tp, fp] = [all.tp * scenario.factors.tp, all.fp * scenario.factors.fp];
      const longest = { ...point, threshold: 0.0000888, tp, fp, fn: 0, tn: 0 };
      const start = now.outcome.hasZone ? { ...longest, fn: tp, tn: fp } : longest;
      const outcome = new Outcome(scenario, longest, start);
      const said = sentence({ ...now, point: longest, outcome, awaited: null }).join("");
      spacer.dataset.text = `${said} 000000${aboutPin(now)}`;
      row.classList.toggle("rw-short", tp + fp < 1000 && [tp, fp].every(Number.isInteger));
      const widest = Math.max(tp + fp, metrics.includes("cost") ? scenario.costSize : 0);
      // A change from the pin needs more room than most values.
      const letters = Math.max(count(widest).length + (pinned ? 2 : 0), pinned ? 8 : 5);
      row.style.setProperty("--rw-letters", `${letters}`);
    },
  );

  return {
    el,
    update(now) {
      for (const view of tilesFor(`${now.metrics}`)) view.update(now);
      reserve(now);
      say();
    },
  };
}
