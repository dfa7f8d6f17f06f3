// One threshold over time. roc_widget/render/printing/timeline.py draws the same for print.
import type { Scale, Tick } from "../core/axis";
import { compact, count, intervalText, isCount } from "../core/format";
import type { Interval } from "../core/intervals";
import { METRICS } from "../core/metrics";
import { clamp, range } from "../core/numbers";
import { ZONE_LABELS } from "../core/outcome";
import { h, select, set, svg, type View, write } from "../dom";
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
function boundsOf(
  { limit, verdicts, periods }: Judged,
  { state, members, scenarios }: Snapshot,
): number[] {
  if (!periods.size || ![limit.metric, `${limit.metric}_share`].includes(state.trend)) return [];
  const each = limit.bound / (verdicts.get(members.length)?.per ?? scenarios[members.length].total);
  if (!isCount(limit.metric)) return members.map(() => limit.bound);
  return members.map((index) => each * (state.trend === limit.metric ? scenarios[index].total : 1));
}

export function timeline(session: Session, signal: AbortSignal): View {
  const metric = select("Metric over time", []);
  metric.addEventListener("change", () => session.host.write({ trend: metric.value }));
  const layers = ["changed", "broken", "chosen", "bars", "band", "limit", "line", "dots"].map(
    (name) => svg("path", { class: `rw-time-${name}` }),
  );
  const [changed, broken, chosen, bars, band, limit, line, dots] = layers;
  const picture = svg(
    "svg",
    { preserveAspectRatio: "none", role: "img", "aria-label": "Chart over time" },
    ...layers,
  );
  const key = h("span", "rw-muted");
  const marks = range(4).map(() => h("span"));
  const [ticks, readout] = [tickRow("rw-time-ticks", signal), h("p", "rw-time-readout")];
  const el = h(
    "div",
    { class: "rw-timeline", "data-panel": "timeline" },
    h(
      "div",
      "rw-setting",
      h("strong", {}, "Over time"),
      metric,
      h("span", "rw-muted", "with its 95% interval, above the number flagged"),
      key,
    ),
    h("div", "rw-time-axis", ...marks),
    picture,
    ticks.el,
    readout,
  );

  const placesOf = (now: Snapshot) => now.state._data.places ?? [];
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
      metric.replaceChildren(
        ...names.map((value) => h("option", { value }, tileLabel(value, now))),
      );
    },
  );

  let resting: ReturnType<typeof setTimeout>;
  signal.addEventListener("abort", () => clearTimeout(resting));
  const draw = latest((outcomes: Snapshot["outcomes"]) => {
    const { members, state } = session.now;
    const [places, { trend, hide_numbers: hidden }] = [placesOf(session.now), state];
    const values = members.map((index) => outcomes[index].value(trend));
    const flagged = members.map((index) => outcomes[index].value("flagged"));
    const limits = judgedLimits(session.now);
    const bounds = limits.map((judged) => boundsOf(judged, session.now));
    const heights = [...values, ...bounds.flat()];
    const [[low, high], [, most]] = [
      span(METRICS[trend]?.parts ? heights.map((v) => Math.min(v * 1.3, 1)) : heights),
      span(flagged),
    ];
    // The line takes the top two thirds of the picture, and the bars the last quarter.
    const y = (value: number) => (66 - clamp((value - low) / (high - low), 0, 1) * 64).toFixed(2);
    const at = (index: number) => `${places[index] + 0.5} ${y(values[index])}`;
    const known = hidden ? [] : members.filter((index) => Number.isFinite(values[index]));
    const follows = (index: number) =>
      places[index - 1] === places[index] - 1 && Number.isFinite(values[index - 1]);
    set(picture, { viewBox: `0 0 ${places[places.length - 1] + 1} 100` });
    set(line, { d: known.map((index) => (follows(index) ? "L" : "M") + at(index)).join("") });
    set(dots, {
      d: known.map((index) => `M${at(index)}h0`).join(""),
      "stroke-width": places.length > 80 ? 2.5 : 6,
    });
    set(bars, {
      d: hidden
        ? ""
        : members
            .map(
              (index) =>
                `M${places[index] + 0.1} 100h.8v${(-24 * (flagged[index] || 0)) / most}h-.8z`,
            )
            .join(""),
    });
    const steps = bounds.flatMap((each) =>
      each.map((bound, index) => `M${places[index]} ${y(bound)}h1`),
    );
    const failing = hidden ? [] : limits.flatMap(({ periods }) => placesWith(periods, ["broken"]));
    const columns = (some: number[]) =>
      some.map((index) => `M${places[index]} 0h1v100h-1z`).join("");
    const { changedPeriods } = state._data;
    set(limit, { d: steps.join("") });
    set(broken, { d: columns(failing) });
    set(changed, { d: columns(changedPeriods) });
    const keys = [
      steps.length && "The thin line is the limit.",
      limits.length && "Red marks a period that breaks a limit.",
      changedPeriods.length && "Blue marks a period whose data has changed.",
    ];
    write(key, keys.filter(Boolean).join(" "));
    [high, low, most, 0].forEach((value, nth) => {
      write(marks[nth], masked(session.now, compact(value)));
    });
    const drawBand = () => {
      const boxes = known.map((index) => {
        const ends = outcomes[index].interval(trend);
        return ends ? `M${places[index]} ${y(ends[0])}h1V${y(ends[1])}h-1z` : "";
      });
      set(band, { d: boxes.join("") });
    };
    clearTimeout(resting);
    if (METRICS[trend]?.parts && members.length <= MOST_LIVE_INTERVALS && state.prevalence === null)
      drawBand();
    else {
      set(band, { d: "" });
      resting = setTimeout(drawBand, REST);
    }
  });

  return {
    el,
    update(now) {
      const { state, members, outcomes, curves } = now;
      const places = placesOf(now);
      listMetrics(now);
      metric.value = state.trend;
      ticks.show(axisOf(now));
      draw(outcomes);
      const index = now.lit ?? state.selected;
      set(chosen, { d: index in members ? `M${places[index]} 0h1v100h-1z` : "" });
      if (!(index in members)) {
        const busiest = members.reduce((a, b) =>
          outcomes[b].value("flagged") > outcomes[a].value("flagged") ? b : a,
        );
        const most = `${figureText(now, "flagged", outcomes[busiest].value("flagged"), outcomes[busiest])}, in ${masked(now, curves[busiest].name)}`;
        write(readout, `The most flagged is ${most}. Click a period to select it.`);
        return;
      }
      const [outcome, { trend }] = [outcomes[index], state];
      const ends = outcome.interval(trend);
      const figure =
        figureText(now, trend, outcome.value(trend), outcome) +
        (ends && outcome.isTold(trend) ? ` (${intervalText(trend, ends)})` : "");
      write(
        readout,
        `${curves[index].name}: ${labelOf(trend, now)} ${masked(now, figure)}, ${figureText(now, "flagged", outcome.value("flagged"), outcome)} of ${count(curves[index].table.cases)} flagged`,
      );
    },
  };
}
