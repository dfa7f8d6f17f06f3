// Moves a bqplot figure's marks directly, so that a drag never waits for Python.

import { painter } from "../charts/painter";
import { colorAt, type Surface } from "../charts/surface";
import type { Tick } from "../core/axis";
import { range } from "../core/numbers";
import type { FigureIds, Panel } from "../core/protocol";
import type { Session } from "../session";
import { type ChildModel, listen, type Manager } from "./types";

type Side = "x" | "y";

export type Models = NonNullable<Awaited<ReturnType<typeof modelsOf>>>;

/** JupyterLab keeps a closed model while the kernel runs, so it must let go of its views. */
function release(model: ChildModel): void {
  model.off();
  Object.assign(model, { state_change: Promise.resolve(), mark_data: [] });
}

/** Null where bqplot's frontend is missing, or its models were not saved with the widget's. */
export async function modelsOf(manager: Manager, ids: FigureIds, panel: Panel) {
  const get = (id?: string) => (id ? manager.get_model(id)?.catch(() => undefined) : undefined);
  const wanted = [ids.axes.x, ids.axes.y, ids.figure, ids.scales.x, ids.scales.y, ...ids.marks];
  const [xAxis, yAxis, ...needed] = await Promise.all(wanted.map(get));
  // A model that failed to load is replaced by one that shows an error box, and marimo's are
  // not ipywidgets' at all.
  if (needed.some((model) => !model?.set_state || model.get("error"))) return null;
  const [figure, x, y, ...marks] = needed as ChildModel[];
  const parts = ["layout", "scale_x", "scale_y"].map((name) => figure.get(name));
  for (const model of [xAxis, yAxis, ...needed, ...parts])
    model?.on?.("destroy", () => setTimeout(release, 0, model));
  const axes = { x: xAxis, y: yAxis };
  // An axis is left alone until its ticks change, so the user may relabel it from Python.
  const labelled = { x: `${panel.x.ticks}`, y: `${panel.y.ticks}` };
  const named = { x: ids.labels.x, y: ids.labels.y };
  return {
    figure,
    marks,
    colors: ids.colors,
    scales: { x, y },
    setLabel(side: Side, label: string) {
      if (named[side] !== label) axes[side]?.set_state({ label });
      named[side] = label;
    },
    setTicks(side: Side, ticks: Tick[]) {
      if (labelled[side] === `${ticks}`) return;
      labelled[side] = `${ticks}`;
      // Labels first, and bqplot redraws only when the positions change, hence the empty list.
      axes[side]?.set_state({ tick_labels: Object.fromEntries(ticks) });
      for (const positions of [[], ticks.map(([position]) => position)])
        axes[side]?.set_state({ tick_values: Float64Array.from(positions) });
    },
  };
}

/** Keep a figure current, wherever it is shown. */
export function drive(session: Session, panel: Panel, models: Models, signal: AbortSignal): void {
  const { marks, colors, scales, setTicks, setLabel } = models;
  let painting = false;
  // Python knows only the light colours. One that the user chose instead stays.
  const isOurs = (index: number) => {
    const [first] = marks[index].get("colors");
    return first === colors[index][0] || first.startsWith("var(--rw-");
  };
  const domains = { x: "", y: "" };
  const surface: Surface = {
    setScales(wanted) {
      for (const side of ["x", "y"] as const) {
        const { domain, ticks, label } = wanted[side];
        setLabel(side, label);
        // A range is set only when it changes, so the user may zoom it from Python.
        if (panel[side].domain || domains[side] === `${domain} ${ticks}`) continue;
        domains[side] = `${domain} ${ticks}`;
        scales[side].set_state({ min: domain[0], max: domain[1] });
        setTicks(side, ticks);
      }
    },
    setShape(index, shape) {
      const mark = panel.marks[index];
      // bqplot draws a NaN point in the top left corner, where it reads as precision 1, and
      // reports an error for a line that ends in one.
      const isDefined = (point: number[]) => !point.some(Number.isNaN);
      const drawn = range(shape.findLastIndex(isDefined) + 1);
      const kept = drawn.filter((nth) => mark.kind !== "points" || isDefined(shape[nth]));
      const [x, y] = [0, 1].map((side) => Float64Array.from(kept, (nth) => shape[nth][side]));
      // The fallback serves where the user also shows the figure outside the widget.
      const themed = (nth: number) => `var(--rw-${colorAt(mark, nth)}, ${colors[index][nth]})`;
      const paints = (mark.color === "series" && kept.length ? kept : [0]).map(themed);
      painting = true;
      marks[index].set_state(isOurs(index) ? { colors: paints, x, y } : { x, y });
      painting = false;
    },
  };

  let paint = painter(panel, surface);
  let overwritten = false;
  // Python draws the marks again after new data, coarsely and as it last heard of them.
  for (const mark of marks) {
    // A host saves what the models hold, which is now the fine table. They are drawn again anyway.
    const state = mark.get_state.bind(mark);
    const empty = { x: new Float64Array(), y: new Float64Array() };
    mark.get_state = (...options) => ({ ...state(...options), ...empty });
    listen(mark, "change:x change:y", signal, () => {
      if (painting || overwritten) return;
      overwritten = true;
      queueMicrotask(() => {
        [overwritten, paint] = [false, painter(panel, surface)];
        paint(session.now);
      });
    });
  }
  session.subscribe((now) => paint(now), signal);
}
