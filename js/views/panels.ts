// The grid of charts, each with its title, summary figure and legend.

import { chart } from "../charts/chart";
import { whatIsDrawn } from "../charts/painter";
import { isShown, isUsable } from "../charts/shapes";
import type { Mark, Panel } from "../core/protocol";
import { color, h, heading, muted, set, swatch, type View, write } from "../dom";
import { derived, latest } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { panelName } from "../state";
import { summaryFigure } from "../wording/captions";
import { ABOUT_CHANCE, ABOUT_FIGURES, ABOUT_LEGENDS, ABOUT_PANELS } from "../wording/help";
import { labelOf, masked } from "../wording/words";
import { explain } from "./help";

/** With a review zone a chart has two dots, so each gets a key. */
function endsOfZone({ marks }: Panel, { outcome }: Snapshot): HTMLElement[] {
  const verbs: Record<string, string> = { review_point: "review", point: "flag" };
  const dots = marks.filter(({ source }) => outcome.hasZone && source in verbs);
  return dots.map((mark) => {
    const style = `color:${color(mark.color)};font-size:${mark.size}px`;
    const dot = h("span", { style, "aria-hidden": "true" }, "● ");
    return h("span", {}, dot, `${verbs[mark.source]} from here`);
  });
}

function keyOf(mark: Mark, now: Snapshot): HTMLElement {
  const text = mark.source === "curve" && mark.of ? labelOf(mark.of, now) : (mark.legend ?? "");
  const key = swatch(mark.color, mark.dash, mark.kind === "area" ? 10 : mark.size, mark.opacity);
  return explain(h("span", {}, key, text), ABOUT_LEGENDS[mark.when ?? ""] ?? "");
}

/** A chart under its title, and above its legend. */
export function chartBox(panel: Panel, aside: HTMLElement, legend: Node, ...inside: Node[]) {
  const title = set(heading(panel.title, aside), { style: `--rw-indent:${panel.margin[3]}px` });
  set(title.children[0], { title: aboutPanel(panel) });
  return h("div", "rw-panel", title, h("div", "rw-frame", ...inside), legend);
}

export function panelView(session: Session, panel: Panel, signal: AbortSignal): View {
  const drawing = chart(session, panel, signal);
  const figure = muted();
  const legend = h("div", "rw-legend");
  const excuse = h("p", "rw-excuse");
  const annotate = derived(
    (now) => [...whatIsDrawn(now), now.state.hide_numbers, now.outcome.hasZone],
    (now) => {
      const usable = isUsable(panel, now);
      const text = panel.figure && summaryFigure(panel.figure, now);
      explain(figure, text ? ABOUT_FIGURES[panel.figure ?? ""] : "");
      write(figure, text ? masked(now, text) : "");
      write(excuse, usable ? "" : `Needs probabilities, but ${now.curve.notProbabilities}.`);
      excuse.hidden = usable;
      const keyed = panel.marks.filter((mark) => mark.legend && isShown(mark, now));
      const keys = [...keyed.map((mark) => keyOf(mark, now)), ...endsOfZone(panel, now)];
      legend.replaceChildren(...(usable ? keys : []));
    },
  );
  return {
    el: set(chartBox(panel, figure, legend, drawing.el, excuse), { "data-panel": panel.name }),
    update(now) {
      annotate(now);
      drawing.update(now);
    },
  };
}

/** The open panels: those that share a row with the matrix, and the further ones. */
function openPanels({ state, overview }: Snapshot): { first: string[]; further: string[] } {
  // Among all classes, the matrix takes the place of the precision-recall curve.
  const elsewhere = ["distributions", overview && "pr"];
  const names = state.panels
    .map(panelName)
    .filter((name) => state._panels[name] && !elsewhere.includes(name))
    .filter((name) => overview || !state._panels[name].of_all_classes);
  const room = state.large_type ? names.length : overview ? 1 : 2;
  return { first: names.slice(0, room), further: names.slice(room) };
}

/** A grid of some of the open panels or of all, followed by other views. */
export function panelGrid(
  session: Session,
  signal: AbortSignal,
  which?: "first" | "further",
  ...after: View[]
): View {
  const el = h("div", "rw-panels", ...after.map((view) => view.el));
  const open = new Map<string, { view: View; life: AbortController }>();
  signal.addEventListener("abort", () => arrange(""));

  const arrange = latest((joined: string) => {
    const names = joined.split(" ").filter(Boolean);
    for (const [name, { view, life }] of open) {
      if (names.includes(name)) continue;
      life.abort();
      view.el.remove();
      open.delete(name);
    }
    names.forEach((name, place) => {
      const life = new AbortController();
      const panel = session.now.state._panels[name];
      const entry = open.get(name) ?? { view: panelView(session, panel, life.signal), life };
      if (!open.has(name)) el.append(entry.view.el);
      open.set(name, entry);
      // Moving an element would make bqplot lose track of its size.
      entry.view.el.style.order = `${place - names.length}`;
    });
    el.style.setProperty("--rw-charts", `${names.length}`);
  });

  return {
    el,
    update(now) {
      const panels = openPanels(now);
      arrange((which ? panels[which] : [...panels.first, ...panels.further]).join(" "));
      for (const { view } of open.values()) view.update(now);
      for (const view of after) view.update(now);
    },
  };
}

function aboutPanel({ name }: Panel): string | undefined {
  const chance = ["roc", "pr"].includes(name) ? ` ${ABOUT_CHANCE}` : "";
  return name in ABOUT_PANELS ? `Shows ${ABOUT_PANELS[name]}.${chance}` : undefined;
}
