// One panel's drawing area: keeps a surface current, and turns drags into thresholds.
import { along } from "../core/axis";
import { h, onDrag, onResize, type View } from "../dom";
import { latest } from "../latest";
import type { Store } from "../store";
import { thinned } from "./scales";
import { isUsable, MOVING, pairOf, scalesOf, shapeOf } from "./shapes";
import type { Panel } from "./spec";
import type { Scales, Shape, Surface } from "./surface";
import { svgSurface } from "./svg";

export function chart(store: Store, panel: Panel, signal: AbortSignal): View {
  let surface = svgSurface(panel);
  let scales: Scales;
  const shapes: Shape[] = [];
  const box = h(
    "div",
    {
      class: "rw-chart",
      role: "img",
      "aria-label": `${panel.title} chart`,
    },
    surface.el,
  );

  function draw(moving: boolean): void {
    panel.marks.forEach((mark, index) => {
      if (MOVING.has(mark.source) !== moving) return;
      const shape = shapeOf(panel, mark, store.now, scales);
      if (moving && `${shape}` === `${shapes[index]}` && !rescaled) return;
      shapes[index] = shape;
      surface.setShape(index, shape);
    });
  }

  // Measured only when the chart changes size, never during a drag.
  let room = { width: 0, letter: 1 };
  function label(): void {
    const [, right, , left] = panel.margin;
    const { width, letter } = room;
    const x = width ? thinned(scales.x, (width - left - right) / letter, right / letter) : scales.x;
    surface.setScales({ ...scales, x });
  }
  onResize(box, signal, () => {
    const size = Number.parseFloat(getComputedStyle(surface.el).fontSize);
    room = { width: box.clientWidth, letter: size * 0.52 };
    label();
  });

  let rescaled = true;
  const redrawAll = latest((..._settings: unknown[]) => {
    scales = scalesOf(panel, store.now);
    label();
    draw(false);
    rescaled = true;
  });

  function update(): void {
    const { scenarios, state, metrics } = store.now;
    redrawAll(surface, scenarios, state.selected, `${state.overlays}`, `${metrics}`);
    draw(true);
    rescaled = false;
  }

  store.host.offerSurface?.({
    panel,
    box,
    signal,
    accept(better: Surface) {
      const previous = surface;
      surface = better;
      update();
      // The better surface paints in the next frame.
      requestAnimationFrame(() => {
        previous.el.remove();
        better.el.classList.remove("rw-unready");
      });
    },
  });

  const pointerScales = () => (surface.pointerScales ? surface.pointerScales(scales) : scales);
  onDrag(
    box,
    (event) => follow(store, panel, pointerScales() ?? scales, box.getBoundingClientRect(), event),
    () => isUsable(panel, store.now) && pointerScales() !== null,
  );
  return { el: box, update };
}

function follow(
  store: Store,
  panel: Panel,
  scales: Scales,
  box: DOMRect,
  event: PointerEvent,
): void {
  const [top, right, bottom, left] = panel.margin;
  const [width, height] = [box.width - left - right, box.height - top - bottom];
  const [x, y] = [event.clientX - box.left - left, box.bottom - bottom - event.clientY];
  if (panel.x.metric === "threshold") {
    store.slide(x / width, width, scales.x);
    return;
  }
  const { scenario } = store.now;
  let nearest = { distance: Infinity, row: -1 };
  scenario.rows.forEach((values, row) => {
    const [atX, atY] = pairOf(panel, store.now, values);
    const across = Math.max(along(scales.x, atX), 0) * width - x;
    const distance = across ** 2 + (Math.max(along(scales.y, atY), 0) * height - y) ** 2;
    if (distance < nearest.distance) nearest = { distance, row };
  });
  if (nearest.row >= 0) store.set({ threshold: scenario.table.shortThreshold(nearest.row) });
}
