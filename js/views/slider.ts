// The slider, with the score distributions standing on it.
import { chart } from "../charts/chart";
import { along, type ScoreAxis, shareOf } from "../core/axis";
import { clamp } from "../core/numbers";
import { h, onDrag, onResize, set, type View, write } from "../dom";
import { latest } from "../latest";
import type { Session } from "../session";
import { playButton } from "./play";
import { sentence, verdicts } from "./words";

const percentage = (share: number) => `${share * 100}%`;

/** `over` takes the place of the distributions panel, or shows it even while it is closed. */
export function slider(session: Session, signal: AbortSignal, over?: View | "distributions"): View {
  const above = over === "distributions" ? undefined : over;
  const [handle, pin, shade] = [
    h("div", "rw-handle"),
    h("div", "rw-pin-mark"),
    h("div", "rw-shade"),
  ];
  const track = h(
    "div",
    { class: "rw-track", role: "slider", tabindex: 0, "aria-label": "Threshold" },
    shade,
    pin,
    handle,
  );
  const sides = [h("span", "rw-left"), h("span", "rw-right")];
  const stem = h("div", { class: "rw-stem", "aria-hidden": "true" }, ...sides);
  const names = [h("span", "rw-negative"), h("span", "rw-positive")];
  const ticks = h("div", { class: "rw-ticks", "aria-hidden": "true" });
  const picture = h("div", "rw-distributions");
  const caption = h("div", "rw-caption", above ? "" : "each class at its own height");
  const el = h(
    "div",
    "rw-slider",
    h("div", "rw-class-names", ...names),
    picture,
    stem,
    h("div", "rw-slider-name", h("strong", {}, "Threshold"), playButton(session, signal)),
    track,
    ticks,
    caption,
  );

  const slide = (event: PointerEvent) => {
    const { left, width } = track.getBoundingClientRect();
    session.slide((event.clientX - left) / width, width);
  };
  onDrag(track, slide);
  if (above) onDrag(picture, slide);
  track.addEventListener("keydown", (event) => {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      !press(session, event.key, track.clientWidth)
    )
      return;
    event.preventDefault();
    event.stopPropagation();
  });

  let life = new AbortController();
  signal.addEventListener("abort", () => life.abort());
  const pictureFor = latest((open: boolean) => {
    life.abort();
    life = new AbortController();
    const view =
      above ??
      (open ? chart(session, session.now.state._panels.distributions, life.signal) : undefined);
    picture.replaceChildren(...(view ? [view.el] : []));
    set(picture, { "data-panel": !above && open && "distributions" });
    el.classList.toggle("rw-bare", !view);
    return view;
  });

  // Measured only when something changes size, never during a drag.
  let room = { track: 0, sides: [0, 0] };
  function measure(): void {
    room = { track: track.clientWidth, sides: sides.map((side) => side.offsetWidth + 12) };
    thin(ticks);
    placeSides();
  }
  function placeSides(): void {
    const at = shareOf(session.now.curve.axis, session.now.point.threshold);
    sides.forEach((side, index) => {
      side.style.visibility =
        (index ? 1 - at : at) * room.track < room.sides[index] ? "hidden" : "";
    });
  }
  for (const watched of [track, ...sides]) onResize(watched, signal, measure);
  const drawTicks = latest((axis: ScoreAxis) => {
    ticks.replaceChildren(
      ...axis.ticks.map(([position, label]) =>
        h("span", { style: `left:${percentage(along(axis, position))}` }, label),
      ),
    );
    thin(ticks);
  });

  return {
    el,
    update(now) {
      const { curve, point, pinned, scenario, state, shaded } = now;
      const { axis } = curve;
      pictureFor(over === "distributions" || state.panels.includes("distributions"))?.update(now);
      drawTicks(axis);
      const [flagged, spared] = verdicts(now);
      const [left, right] = scenario.table.sign > 0 ? [spared, flagged] : [flagged, spared];
      write(sides[0], `← ${left}`);
      write(sides[1], `${right} →`);
      write(names[0], curve.words[1]);
      write(names[1], curve.words[0]);
      const at = percentage(shareOf(axis, now.awaited ?? point.threshold));
      handle.style.left = at;
      stem.style.setProperty("--rw-at", at);
      placeSides();
      pin.hidden = !pinned;
      if (pinned) pin.style.left = percentage(shareOf(axis, pinned.threshold));
      shade.hidden = !shaded;
      if (shaded) {
        const [from, to] = shaded.map((end) => shareOf(axis, end));
        set(shade, {
          style: `left:${percentage(from)};width:${percentage(to - from)}`,
          title: shaded.map((end) => end.toPrecision(3)).join(" to "),
        });
      }
      set(track, {
        "aria-valuemin": Math.min(axis.ends[0], point.threshold),
        "aria-valuemax": Math.max(axis.ends[1], point.threshold),
        "aria-valuenow": point.threshold,
        "aria-valuetext": sentence(now).join(""),
      });
    },
  };
}

/** Keep labels within the widget, and hide every second, third and so on until none touch. */
function thin(ticks: HTMLElement): void {
  const labels = [...ticks.children] as HTMLElement[];
  for (const label of labels) {
    label.style.marginLeft = "";
    const inset = label.offsetWidth / 2 - 12;
    label.style.marginLeft = `${clamp(label.offsetLeft, inset, ticks.clientWidth - inset) - label.offsetLeft}px`;
  }
  const boxes = labels.map((label) => label.getBoundingClientRect());
  let stride = 1;
  const touches = (box: DOMRect, index: number) =>
    index % stride === 0 && box.right + 6 > boxes[index + stride]?.left;
  while (ticks.clientWidth && boxes.some(touches)) stride++;
  labels.forEach((label, index) => {
    label.style.visibility = index % stride ? "hidden" : "";
  });
}

/** Returns whether the key is one of the slider's. */
function press(session: Session, key: string, pixels: number): boolean {
  const { curve, point } = session.now;
  const towards = /Right|Up|End/.test(key) ? 1 : -1;
  if (key.startsWith("Arrow")) session.step(towards);
  else if (key.startsWith("Page"))
    session.slide(shareOf(curve.axis, point.threshold) + towards / 10, pixels);
  else if (key === "Home" || key === "End") session.slide(towards, pixels);
  else return false;
  return true;
}
