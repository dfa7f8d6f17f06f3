// One panel's drawing area: keeps a surface current, and turns drags into thresholds.

import { along } from "../core/axis";
import type { Row } from "../core/metrics";
import { defined } from "../core/numbers";
import type { Panel } from "../core/protocol";
import { image, onDrag, onResize, set, type View } from "../dom";
import { latest } from "../latest";
import type { Handle, Session } from "../session";
import { isVague } from "../snapshot";
import { painter, scaler } from "./painter";
import { thinned } from "./scales";
import { isUsable, pairOf } from "./shapes";
import type { Mounted, Scales } from "./surface";
import { svgSurface } from "./svg";

export function chart(session: Session, panel: Panel, signal: AbortSignal): View {
  const scalesFor = scaler(panel);
  const svg = svgSurface(panel);
  const paint = painter(panel, {
    setShape: svg.setShape,
    setScales: () => label(scalesFor(session.now), room),
  });
  const box = image("rw-chart", `${panel.title} chart`, svg.el);
  let figure: Mounted | null = null;

  // Measured only when the chart changes size, never during a drag.
  let room = { width: 0, letter: 1 };
  const label = latest((scales: Scales, { width, letter }: typeof room) => {
    const [, right, , left] = panel.margin;
    const x = width ? thinned(scales.x, (width - left - right) / letter, right / letter) : scales.x;
    if (figure) figure.setTicks(x.ticks);
    else svg.setScales({ ...scales, x });
  });
  const light = latest((lit: number | null) => {
    for (const mark of box.querySelectorAll<SVGElement>("[data-curve]")) {
      const isLit = Number(mark.dataset.curve) === lit;
      set(mark, { "data-light": lit !== null && (isLit ? "on" : "off") });
    }
  });
  function measure(): void {
    const size = Number.parseFloat(getComputedStyle((figure ?? svg).el).fontSize);
    room = { width: box.clientWidth, letter: size * 0.52 };
    label(scalesFor(session.now), room);
  }
  onResize(box, signal, measure);

  session.host.figures?.mount(panel, box, signal).then((mounted) => {
    if (!mounted) return;
    figure = mounted;
    measure();
    // The figure paints in the next frame.
    requestAnimationFrame(() => {
      svg.el.remove();
      mounted.el.classList.remove("rw-unready");
    });
  });

  onDrag(box, (press) => {
    const own = scalesFor(session.now);
    const scales = figure ? figure.pointerScales(own) : own;
    const canDrag = scales && isUsable(panel, session.now) && !panel.of_all_classes;
    return canDrag ? follower(session, panel, scales, press) : undefined;
  });
  return {
    el: box,
    update(now) {
      if (!figure) paint(now);
      label(scalesFor(now), room);
      light(now.lit);
      box.classList.toggle("rw-faded", isVague(now) && panel.x.metric !== "threshold");
    },
  };
}

/** Returns what moves the handle that is nearest to a press. */
function follower(session: Session, panel: Panel, scales: Scales, press: PointerEvent) {
  const el = press.currentTarget as HTMLElement;
  const [top, right, bottom, left] = panel.margin;
  function placeOf({ clientX, clientY }: PointerEvent) {
    const box = el.getBoundingClientRect();
    const [width, height] = [box.width - left - right, box.height - top - bottom];
    const [x, y] = [clientX - box.left - left, box.bottom - bottom - clientY];
    function distanceTo(row: Row): number {
      const [atX, atY] = pairOf(panel, session.now, row);
      const across = Math.max(along(scales.x, atX), 0) * width - x;
      return across ** 2 + (Math.max(along(scales.y, atY), 0) * height - y) ** 2;
    }
    return { share: x / width, width, distanceTo };
  }
  const pressed = placeOf(press);
  if (panel.x.metric === "threshold") {
    const handle = withFocus(el, session.nearest(pressed.share, scales.x));
    return (event: PointerEvent) =>
      session.slide(placeOf(event).share, pressed.width, scales.x, handle);
  }
  const { ruleIn, ruleOut } = session.now.outcome;
  const handle =
    pressed.distanceTo(ruleOut) < pressed.distanceTo(ruleIn) ? "review_from" : "threshold";
  withFocus(el, handle);
  return (event: PointerEvent) => {
    const [{ scenario }, { distanceTo }] = [session.now, placeOf(event)];
    const distances = scenario.rows.map(distanceTo);
    const nearest = distances.indexOf(Math.min(...defined(distances)));
    if (nearest >= 0) session.put(handle, scenario.table.shortThreshold(nearest));
  };
}

/** The arrow keys go on from where a drag ends, and not to the notebook. */
function withFocus(chart: HTMLElement, handle: Handle): Handle {
  const sliders = chart.closest(".rw")?.querySelectorAll<HTMLElement>("[role=slider]");
  // After the host has given the focus to the cell.
  setTimeout(() => sliders?.[Number(handle === "review_from")]?.focus({ preventScroll: true }));
  return handle;
}
