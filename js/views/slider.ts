// The slider, with the score distributions standing on it.

import { chart } from "../charts/chart";
import { type ScoreAxis, shareOf } from "../core/axis";
import type { Interval } from "../core/intervals";
import { h, onDrag, onResize, set, type View, write } from "../dom";
import { latest } from "../latest";
import { promisedRanges } from "../limits";
import { HANDLES, type Handle, type Session } from "../session";
import type { Snapshot } from "../snapshot";
import { sentence, shortened, sideNames } from "../wording/words";
import { playButton } from "./play";
import { tickRow } from "./ticks";

const percentage = (share: number) => `${share * 100}%`;

const trackOf = (kind: string, label: string, ...marks: HTMLElement[]) =>
  h("div", { class: kind, role: "slider", tabindex: 0, "aria-label": label }, ...marks);

/** A picture of other cases than the curve's, which says in words what it shows. */
export type Picture = View & { spoken?(now: Snapshot): string };

/** `over` takes the place of the distributions panel, or shows it even while it is closed. */
export function slider(
  session: Session,
  signal: AbortSignal,
  over?: Picture | "distributions",
): View {
  const above = over === "distributions" ? undefined : over;
  const handle = h("div", "rw-handle");
  const pin = h("div", "rw-pin-mark");
  const shade = h("div", "rw-shade rw-hatched");
  const [zone, qualifying] = [h("div", "rw-zone"), h("div", "rw-qualifying")];
  const track = trackOf("rw-track", "Threshold", zone, qualifying, shade, pin, handle);
  const start = h("div", "rw-handle");
  // It lies over the first, which takes the pointer for both.
  const startTrack = trackOf("rw-track rw-start", "Review from", start);
  const middle = h("span", "rw-middle", "review");
  const sides = [h("span", "rw-left"), h("span", "rw-right")];
  const stem = h("div", { class: "rw-stem", "aria-hidden": "true" }, ...sides, middle);
  const names = [h("span", "rw-negative"), h("span", "rw-positive")];
  const ticks = tickRow("rw-ticks", signal);
  const picture = h("div", "rw-distributions");
  const caption = h("div", "rw-caption");
  const play = playButton(session, signal);
  const name = h("div", "rw-slider-name", h("strong", {}, "Threshold"), play);
  const el = h("div", "rw-slider", h("div", "rw-class-names", ...names), picture, stem);
  el.append(name, track, startTrack, ticks.el, caption);

  const tracks: Record<Handle, HTMLElement> = { threshold: track, review_from: startTrack };
  function grab(pressed: PointerEvent) {
    const { left, width } = track.getBoundingClientRect();
    const shareAt = ({ clientX }: PointerEvent) => (clientX - left) / width;
    const which = session.nearest(shareAt(pressed));
    // After the browser has given the focus to the track that was pressed.
    if (which !== "threshold") setTimeout(() => startTrack.focus({ preventScroll: true }));
    return (event: PointerEvent) => session.slide(shareAt(event), width, undefined, which);
  }
  onDrag(track, grab);
  if (above) onDrag(picture, grab);
  for (const which of HANDLES) {
    tracks[which].addEventListener("keydown", (event) => {
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (isChord || !press(session, which, event.key, track.clientWidth)) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  let life = new AbortController();
  signal.addEventListener("abort", () => life.abort());
  const pictureFor = latest((open: boolean) => {
    life.abort();
    life = new AbortController();
    const { distributions } = session.now.state._panels;
    const view = above ?? (open ? chart(session, distributions, life.signal) : undefined);
    picture.replaceChildren(...(view ? [view.el] : []));
    set(picture, { "data-panel": !above && open && "distributions" });
    el.classList.toggle("rw-bare", !view);
    return view;
  });

  // Measured only when something changes size, never during a drag.
  let room = { track: 0, labels: [0, 0, 0] };
  const labels = [sides[0], middle, sides[1]];
  function measure(): void {
    room = { track: track.clientWidth, labels: labels.map((label) => label.offsetWidth + 12) };
    placeLabels();
  }
  /** The handles' shares of the way along, the left one first. */
  function places(): number[] {
    const { curve, outcome } = session.now;
    const values = HANDLES.map((which) => session.at(outcome.hasZone ? which : "threshold"));
    return values.map((value) => shareOf(curve.axis, value)).sort((a, b) => a - b);
  }
  function placeLabels(): void {
    const [from, to] = places();
    [from, to - from, 1 - to].forEach((share, index) => {
      labels[index].style.visibility = share * room.track <= room.labels[index] ? "hidden" : "";
    });
  }
  const shadeQualifying = latest((asText: string, axis: ScoreAxis) => {
    const ranges: [Handle, Interval][] = JSON.parse(asText);
    qualifying.replaceChildren(
      ...ranges.map(([which, range]) => {
        const band = h("div", { class: "rw-shade", "data-handle": which });
        const name = which === "threshold" ? "threshold" : "start of the review zone";
        return spanning(band, axis, range, `The promise needs the ${name} from `);
      }),
    );
  });
  for (const watched of [track, ...labels]) onResize(watched, signal, measure);
  return {
    el,
    update(now) {
      const { curve, point, pinned, scenario, state, shaded } = now;
      const { axis } = curve;
      pictureFor(over === "distributions" || state.panels.includes("distributions"))?.update(now);
      ticks.show(axis);
      const [flagged, spared] = sideNames(now);
      const [left, right] = scenario.table.sign > 0 ? [spared, flagged] : [flagged, spared];
      write(sides[0], `← ${left}`);
      write(sides[1], `${right} →`);
      const [upper, lower, remark] = aboutBars(now);
      write(names[0], above ? curve.words[1] : upper);
      write(names[1], above ? curve.words[0] : lower);
      write(caption, above ? "" : remark);
      el.classList.toggle("rw-few", scenario.table.labelled !== null);
      handle.style.left = percentage(shareOf(axis, session.at("threshold")));
      start.style.left = percentage(shareOf(axis, session.at("review_from")));
      const [from, to] = places().map(percentage);
      const handles = `--rw-at:${handle.style.left};--rw-start:${start.style.left}`;
      set(stem, { style: `${handles};--rw-from:${from};--rw-to:${to}` });
      set(zone, { style: `left:${from};width:calc(${to} - ${from})` });
      el.classList.toggle("rw-zoned", now.outcome.hasZone);
      zone.hidden = startTrack.hidden = !now.outcome.hasZone;
      placeLabels();
      shadeQualifying(JSON.stringify(promisedRanges(now)), axis);
      pin.hidden = !pinned;
      if (pinned) pin.style.left = percentage(shareOf(axis, pinned.ruleIn.threshold));
      shade.hidden = !shaded;
      if (shaded) spanning(shade, axis, shaded);
      for (const own of [track, startTrack]) {
        const value = (own === track ? point : now.outcome.ruleOut).threshold;
        set(own, {
          "aria-valuemin": Math.min(axis.ends[0], value),
          "aria-valuemax": Math.max(axis.ends[1], value),
          "aria-valuenow": value,
          "aria-valuetext": (!own.hidden && above?.spoken?.(now)) ?? sentence(now).join(""),
        });
      }
    },
  };
}

/** What the upper and the lower bars are, and a remark on them. */
function aboutBars({ curve: { words }, scenario: { table } }: Snapshot): string[] {
  if (table.labelled === null) return [words[1], words[0], "bar heights are scaled by class"];
  if (!table.labelled) return ["all cases", "", ""];
  return ["all cases", "labelled", `orange is ${shortened(words[0], 12)}`];
}

function spanning(el: HTMLElement, axis: ScoreAxis, range: Interval, what = ""): HTMLElement {
  const ends = range.toSorted((a, b) => a - b);
  const [from, to] = ends.map((end) => shareOf(axis, end));
  return set(el, {
    style: `left:${percentage(from)};width:${percentage(to - from)}`,
    title: what + ends.map((end) => end.toPrecision(3)).join(" to "),
  });
}

/** Returns whether the key is one of the slider's. */
function press(session: Session, handle: Handle, key: string, pixels: number): boolean {
  const { axis } = session.now.curve;
  const towards = /Right|Up|End/.test(key) ? 1 : -1;
  const slide = (share: number) => session.slide(share, pixels, axis, handle);
  if (key.startsWith("Arrow")) session.step(towards, handle);
  else if (key.startsWith("Page")) slide(shareOf(axis, session.at(handle)) + towards / 10);
  else if (key === "Home" || key === "End") slide(towards);
  else return false;
  return true;
}
