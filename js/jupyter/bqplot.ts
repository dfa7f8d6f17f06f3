// Mounts a bqplot figure and moves its marks directly, so that a drag never waits for Python.
import type { Mark } from "../charts/spec";
import { markAttributes, type Surface, type SurfaceRequest } from "../charts/surface";
import { range } from "../core/numbers";
import { h, onResize, set } from "../dom";
import type { FigureIds } from "../state";
import { type ChildModel, type FigureView, listen, type Manager } from "./types";

const nextFrame = () => new Promise(requestAnimationFrame);

/** Rejects where bqplot's frontend is missing; the chart then keeps its SVG. */
export async function mountFigure(
  manager: Manager,
  ids: FigureIds,
  request: SurfaceRequest,
): Promise<void> {
  const { panel, box, signal } = request;
  const get = async (id: string) => {
    const model = await manager.get_model(id);
    // A model that failed to load is replaced by one that shows an error box.
    if (!model || model.get("error")) throw new Error("bqplot's frontend is not available");
    return model;
  };
  const [figure, xScale, yScale, ...marks] = await Promise.all(
    [ids.figure, ids.scales.x, ids.scales.y, ...ids.marks].map(get),
  );
  const scaleModels = { x: xScale, y: yScale };
  const [xAxis, yAxis] = await Promise.all(
    [ids.axes.x, ids.axes.y].map((id) => (id ? get(id) : undefined)),
  );
  const axes = { x: xAxis, y: yAxis };

  // bqplot measures itself once displayed, and draws nonsense inside a hidden tab.
  await new Promise<void>((resolve) => onResize(box, signal, () => box.clientWidth && resolve()));
  const view = await manager.create_view(figure);
  const el = h("div", { "data-surface": "bqplot", class: "rw-unready" }, view.el);
  box.append(el);
  view.trigger("displayed");
  while (!view.mark_views && !signal.aborted) await nextFrame();
  const decorate = () => tagMarks(view, panel.marks, marks);
  await decorate();
  await nextFrame();
  if (signal.aborted) return view.remove();
  signal.addEventListener("abort", () => view.remove());
  listen(figure, "change:marks", signal, () => nextFrame().then(decorate));
  // Left to itself, bqplot lags 300 ms behind a resize.
  onResize(box, signal, () => box.clientWidth && view.relayout());

  // Python knows only the light colours. One that the user chose instead stays.
  const isOurs = (index: number) => {
    const [first] = marks[index].get("colors");
    return first === ids.colors[index][0] || first.startsWith("var(--rw-");
  };

  const labelled = { x: `${panel.x.ticks}`, y: `${panel.y.ticks}` };
  const surface: Surface = {
    el,
    setScales(scales) {
      for (const side of ["x", "y"] as const) {
        const { domain, ticks } = scales[side];
        // A fixed range is never set here, so the user may zoom and relabel it from Python.
        if (!panel[side].domain) scaleModels[side].set_state({ min: domain[0], max: domain[1] });
        if (labelled[side] === `${ticks}`) continue;
        labelled[side] = `${ticks}`;
        // Labels first: new ticks are drawn with the labels that are there already.
        axes[side]?.set_state({ tick_labels: Object.fromEntries(ticks) });
        // bqplot redraws only when the positions change, so they are cleared in between.
        for (const positions of [[], ticks.map(([position]) => position)]) {
          axes[side]?.set_state({ tick_values: Float64Array.from(positions) });
        }
      }
    },
    setShape(index, shape) {
      const { kind, colors } = panel.marks[index];
      // bqplot draws a NaN point in the top left corner, where it reads as precision 1, and
      // reports an error for a line that ends in one.
      const end = shape.findLastIndex(([, y]) => !Number.isNaN(y));
      const kept = range(end + 1).filter(
        (nth) => kind !== "points" || !Number.isNaN(shape[nth][1]),
      );
      const [x, y] = [0, 1].map((side) => Float64Array.from(kept, (nth) => shape[nth][side]));
      // The fallback serves where the user also shows the figure outside the widget.
      const themed = (nth: number) => `var(--rw-${colors[nth]}, ${ids.colors[index][nth]})`;
      const paints = (colors.length > 1 && kept.length ? kept : [0]).map(themed);
      marks[index].set_state(isOurs(index) ? { colors: paints, x, y } : { x, y });
    },
    pointerScales(scales) {
      if (figure.get("interaction")) return null;
      const current = (side: "x" | "y") => ({
        ...scales[side],
        domain: [scaleModels[side].get("min"), scaleModels[side].get("max")] as [number, number],
      });
      return { x: current("x"), y: current("y") };
    },
  };
  request.accept(surface);
}

async function tagMarks(view: FigureView, described: Mark[], models: ChildModel[]): Promise<void> {
  for (const { el, model } of await Promise.all(view.mark_views?.views ?? [])) {
    const mark = described[models.indexOf(model)];
    if (!mark) continue;
    set(el, markAttributes(mark));
    // bqplot's own dashes are few and coarse.
    el.style.setProperty("--rw-dash", `${mark.dash}`);
  }
}
