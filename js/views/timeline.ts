// One threshold over time. roc_widget/render/printing/timeline.py draws the same for print.

import type { Scale, Tick } from "../core/axis";
import { compact, count, intervalText, isCount } from "../core/format";
import type { Interval } from "../core/intervals";
import { isProportion, METRICS } from "../core/metrics";
import { clamp, range } from "../core/numbers";
import { ZONE_LABELS } from "../core/protocol";
import { h, muted, offer, select, set, svg, type View, write } from "../dom";
import { derived, latest } from "../latest";
import { type Judged, judgedLimits } from "../limits";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { placesWith } from "../wording/verdicts";
import { figure as figureText, labelOf, masked, offered, tileLabel } from "../wording/words";
import { tickRow } from "./ticks";

/** Intervals take longer than a frame for hundreds of periods, so they wait this long for rest. */
const REST = 120;
const MOST_LIVE_INTERVALS = 60;
const LAYERS = ["changed", "broken", "chosen", "bars", "band", "limit", "line", "dots"];

/** Give a layer one piece of path for each of these periods. */
const trace = (layer: SVGElement, periods: number[], piece: (index: number) => string) =>
  set(layer, { d: periods.map(piece).join("") });

/** Round ends that take in zero and every value. */
function span(values: number[]): Interval {
  const finite = values.filter(Number.isFinite);
  const [low, high] = [Math.min(0, ...finite), Math.max(0, ...finite)];
  // Few possible ends, so that the picture seldom rescales during a drag.
  function outward(size: number): number {
    const power = 10 ** Math.floor(Math.log10(size));
    return size && ([1, 2, 3, 5].find((step) => step * power >= size) ?? 10) * power;
  }
  return [-outward(-low) || 0, outward(high) || Number(!low)];
}

/** Where a limit lies in each period, if it is about the trend. A total goes by their size. */
function boundsOf({ limit, verdicts, periods }: Judged, { state, members, scenarios }: Snapshot) {
  if (!periods.size || ![limit.metric, `${limit.metric}_share`].includes(state.trend)) return [];
  const each = limit.bound / (verdicts.get(members.length)?.per ?? scenarios[members.length].total);
  if (!isCount(limit.metric)) return members.map(() => limit.bound);
  return members.map((index) => each * (state.trend === limit.metric ? scenarios[index].total : 1));
}

export function timeline(session: Session, signal: AbortSignal): View {
  const metric = select("Metric over time", (trend) => session.host.write({ trend }));
  const layers = LAYERS.map((name) => svg("path", { class: `rw-time-${name}` }));
  const [changed, broken, chosen, bars, band, limit, line, dots] = layers;
  const stretched = { preserveAspectRatio: "none", role: "img", "aria-label": "Chart over time" };
  const picture = svg("svg", stretched, ...layers);
  const [aside, key] = [muted("with its 95% interval, above the number flagged"), muted()];
  const marks = range(4).map(() => h("span"));
  const [ticks, readout] = [tickRow("rw-time-ticks", signal), h("p", "rw-time-readout")];
  const top = h("div", "rw-setting", h("strong", {}, "Over time"), metric, aside, key);
  const el = h("div", { class: "rw-timeline", "data-panel": "timeline" }, top);
  el.append(h("div", "rw-time-axis", ...marks), picture, ticks.el, readout);

  const placesOf = (now: Snapshot) => now.state._data.places ?? [];
  const column = (index: number) => `M${placesOf(session.now)[index]} 0h1v100h-1z`;
  /** The period under the pointer, unless it is an empty one. */
  function under({ clientX }: MouseEvent): number | null {
    const [places, { left, width }] = [placesOf(session.now), picture.getBoundingClientRect()];
    const at = ((clientX - left) / width) * (places[places.length - 1] + 1) - 0.5;
    const distances = places.map((place) => Math.abs(place - at));
    const nearest = Math.min(...distances);
    return nearest <= 0.5 + places[places.length - 1] / 200 ? distances.indexOf(nearest) : null;
  }
  picture.addEventListener("pointermove", (event) => {
    if (under(event) !== session.now.lit) session.light(under(event));
  });
  picture.addEventListener("pointerleave", () => session.light(null));
  picture.addEventListener("click", (event) => {
    const index = under(event);
    if (index !== null)
      session.select(index === session.now.state.selected ? session.now.members.length : index);
  });

  const axisOf = derived(
    ({ curves }) => [curves],
    (now): Scale => {
      const places = placesOf(now);
      // The spaces keep dates well apart.
      const marks = places.map((place, index): Tick => [place, `  ${now.curves[index].name}  `]);
      return { transform: "linear", domain: [-0.5, places[places.length - 1] + 0.5], ticks: marks };
    },
  );

  const listMetrics = derived(
    ({ state, outcome }) => [state._labels, outcome.hasZone, state.trend],
    (now) => {
      const all = Object.keys({ ...METRICS, ...ZONE_LABELS });
      const names = all.filter((name) => name === now.state.trend || offered([name], now).length);
      offer(metric, names, (name) => tileLabel(name, now));
    },
  );

  let resting: ReturnType<typeof setTimeout>;
  signal.addEventListener("abort", () => clearTimeout(resting));
  const draw = latest((outcomes: Snapshot["outcomes"]) => {
    const { members, state } = session.now;
    const [places, { trend, hide_numbers: hidden }] = [placesOf(session.now), state];
    const values = members.map((at) =>
      outcomes[at].isTold(trend) ? outcomes[at].value(trend) : NaN,
    );
    const flagged = members.map((index) => outcomes[index].value("flagged"));
    const limits = judgedLimits(session.now);
    const bounds = limits.map((judged) => boundsOf(judged, session.now));
    const ranges = members.flatMap((index) => outcomes[index].rangeIfVague(trend) ?? []);
    const heights = [...values, ...ranges, ...bounds.flat()];
    const isPlain = isProportion(trend);
    const [low, high] = span(isPlain ? heights.map((one) => Math.min(one * 1.3, 1)) : heights);
    const [, most] = span(flagged);
    // The line takes the top two thirds of the picture, and the bars the last quarter.
    const y = (value: number) => (66 - clamp((value - low) / (high - low), 0, 1) * 64).toFixed(2);
    const at = (index: number) => `${places[index] + 0.5} ${y(values[index])}`;
    const known = hidden ? [] : members.filter((index) => Number.isFinite(values[index]));
    const follows = (index: number) =>
      places[index - 1] === places[index] - 1 && Number.isFinite(values[index - 1]);
    set(picture, { viewBox: `0 0 ${places[places.length - 1] + 1} 100` });
    trace(line, known, (index) => (follows(index) ? "L" : "M") + at(index));
    trace(dots, known, (index) => `M${at(index)}h0`);
    set(dots, { "stroke-width": places.length > 80 ? 2.5 : 6 });
    const height = (index: number) => (24 * (flagged[index] || 0)) / most;
    trace(bars, hidden ? [] : members, (at) => `M${places[at] + 0.1} 100h.8v${-height(at)}h-.8z`);
    const steps = bounds.flatMap((each) => each.map((bound, at) => `M${places[at]} ${y(bound)}h1`));
    const failing = hidden ? [] : limits.flatMap(({ periods }) => placesWith(periods, ["broken"]));
    const changedPeriods = state._data.changedPeriods.filter((one) => !failing.includes(one));
    set(limit, { d: steps.join("") });
    trace(broken, failing, column);
    trace(changed, changedPeriods, column);
    const keys = [
      steps.length && "The thin line is the limit.",
      limits.length && "Red marks a period that breaks a limit.",
      changedPeriods.length && "Blue marks a period whose data has changed.",
    ];
    write(key, keys.filter(Boolean).join(" "));
    for (const [nth, value] of [high, low, most, 0].entries())
      write(marks[nth], masked(session.now, compact(value)));
    function box(index: number): string {
      const ends = outcomes[index].interval(trend);
      return ends ? `M${places[index]} ${y(ends[0])}h1V${y(ends[1])}h-1z` : "";
    }
    clearTimeout(resting);
    const isQuick = isPlain && members.length <= MOST_LIVE_INTERVALS && state.prevalence === null;
    // A period whose labels say little has only its band.
    const drawBand = () => trace(band, hidden ? [] : members, box);
    if (isQuick) drawBand();
    else {
      set(band, { d: "" });
      resting = setTimeout(drawBand, REST);
    }
  });

  return {
    el,
    update(now) {
      listMetrics(now);
      metric.value = now.state.trend;
      ticks.show(axisOf(now));
      draw(now.outcomes);
      const index = now.lit ?? now.state.selected;
      trace(chosen, index in now.members ? [index] : [], column);
      write(readout, index in now.members ? aboutPeriod(index, now) : aboutBusiest(now));
    },
  };
}

const figureOf = (metric: string, index: number, now: Snapshot) =>
  figureText(now, metric, now.outcomes[index].value(metric), now.outcomes[index]);

function aboutBusiest(now: Snapshot): string {
  const flagged = now.members.map((index) => now.outcomes[index].value("flagged") || 0);
  const busiest = flagged.indexOf(Math.max(...flagged));
  const most = `${figureOf("flagged", busiest, now)}, in ${masked(now, now.curves[busiest].name)}`;
  return `The most flagged is ${most}. Click a period to select it.`;
}

function aboutPeriod(index: number, now: Snapshot): string {
  const [outcome, { name, table }, { trend }] = [now.outcomes[index], now.curves[index], now.state];
  const ends = outcome.isTold(trend) && outcome.interval(trend);
  const figure = figureOf(trend, index, now) + (ends ? ` (${intervalText(trend, ends)})` : "");
  const flagged = `${figureOf("flagged", index, now)} of ${count(table.cases)} flagged`;
  return `${name}: ${labelOf(trend, now)} ${masked(now, figure)}, ${flagged}`;
}
