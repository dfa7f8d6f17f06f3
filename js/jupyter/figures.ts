// The widget's bqplot figures: kept current from the start, and mounted where a chart wants one.
import { type Figures, type Mounted, markAttributes } from "../charts/surface";
import type { NotebookExtras, Panel } from "../core/protocol";
import { h, onResize, set } from "../dom";
import type { Session } from "../session";
import { drive, type Models, modelsOf } from "./marks";
import { type FigureView, listen, type RootModel } from "./types";

const nextFrame = () => new Promise(requestAnimationFrame);
/** About ten seconds, counted only while the page is in sight. */
const MOST_FRAMES = 600;

export function bqplotFigures(model: RootModel, session: Session, life: AbortSignal): Figures {
  const manager = model.widget_manager;
  const driven = new Map<string, Promise<Models | null>>();
  const allIds = (): NotebookExtras["_figures"] => model.get("_figures") ?? {};

  async function start(name: string): Promise<Models | null> {
    const [ids, panel] = [allIds()[name], session.host.read()._panels[name]];
    const models = manager && panel && (await modelsOf(manager, ids, panel));
    if (models) drive(session, panel, models, life);
    // While a notebook is being restored, they may yet come.
    else driven.delete(name);
    return models ?? null;
  }
  function modelsFor(name: string): Promise<Models | null> {
    const models = driven.get(name) ?? Promise.resolve(name).then(start);
    driven.set(name, models);
    return models;
  }
  const startAll = () => Object.keys(allIds()).map(modelsFor);
  listen(model, "change:_figures", life, startAll);
  startAll();

  return {
    async mount(panel, box, signal) {
      // A panel opened from the menu gets its figure once Python has heard of it.
      await new Promise<void>((resolve) => {
        const check = () => panel.name in allIds() && resolve();
        listen(model, "change:_figures", signal, check);
        check();
      });
      const models = (await modelsFor(panel.name)) ?? (await modelsFor(panel.name));
      if (!manager || !models) return null;
      // bqplot measures itself once displayed, and draws nonsense inside a hidden tab.
      await new Promise<void>((shown) => onResize(box, signal, () => box.clientWidth && shown()));
      return mount(await manager.create_view(models.figure), models, panel, box, signal);
    },
  };
}

async function mount(
  view: FigureView,
  models: Models,
  panel: Panel,
  box: HTMLElement,
  signal: AbortSignal,
): Promise<Mounted | null> {
  const { figure, scales } = models;
  const el = h("div", { "data-surface": "bqplot", class: "rw-unready" }, view.el);
  box.append(el);
  view.trigger("displayed");
  for (let frame = 0; !view.mark_views && !signal.aborted; frame++) {
    if (frame > MOST_FRAMES) throw new Error(`bqplot did not draw the ${panel.title} chart`);
    await nextFrame();
  }
  // JupyterLab hides everything for part of a frame to change its theme. No resize follows that,
  // so a figure that measured itself just then would stay empty.
  const measure = view.getFigureSize?.bind(view);
  let size = measure?.();
  view.getFigureSize = () => {
    if (box.clientWidth) size = measure?.();
    return size;
  };
  const decorate = () => tagMarks(view, panel, models);
  await decorate();
  await nextFrame();
  if (signal.aborted) {
    view.remove();
    return null;
  }
  signal.addEventListener("abort", () => view.remove());
  listen(figure, "change:marks", signal, () => nextFrame().then(decorate));
  // Left to itself, bqplot lags 300 ms behind a resize.
  onResize(box, signal, () => box.clientWidth && view.relayout());
  return {
    el,
    setTicks: (ticks) => queueMicrotask(() => models.setTicks("x", ticks)),
    pointerScales(wanted) {
      if (figure.get("interaction")) return null;
      const current = (side: "x" | "y") => ({
        ...wanted[side],
        domain: [scales[side].get("min"), scales[side].get("max")] as [number, number],
      });
      return { x: current("x"), y: current("y") };
    },
  };
}

async function tagMarks(view: FigureView, panel: Panel, { marks }: Models): Promise<void> {
  for (const { el, model } of await Promise.all(view.mark_views?.views ?? [])) {
    const mark = panel.marks[marks.indexOf(model)];
    if (!mark) continue;
    set(el, markAttributes(mark));
    // bqplot's own dashes are few and coarse.
    el.style.setProperty("--rw-dash", `${mark.dash}`);
  }
}
