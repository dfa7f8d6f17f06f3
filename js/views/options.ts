// The Panels drawer: what is on show.

import { shareOf, valueAt } from "../core/axis";
import { METRICS } from "../core/metrics";
import type { FirstView, State } from "../core/protocol";
import { button, group, h, muted, set, still, type View } from "../dom";
import { derived } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { type PanelKey, panelName } from "../state";
import { ABOUT_METRICS, ABOUT_PANELS } from "../wording/help";
import { labelOf, offered } from "../wording/words";
import { checkbox } from "./fields";

interface Switch {
  /** The trait, or the entry of a list trait, that it turns. */
  key: string;
  label: string;
  /** What it is for. */
  about?: string;
  isOn(now: Snapshot): boolean;
  turn(on: boolean, session: Session): Partial<State>;
  isLocked?(now: Snapshot): boolean;
}

/** The charts that Panels opens on. */
const COMMON = ["distributions", "roc", "pr", "metrics", "cost", "calibration", "class_roc"];

function member(list: keyof FirstView, label: string, entry: PanelKey, about?: string): Switch {
  const isEntry = (other: PanelKey) => panelName(other) === panelName(entry);
  const entries = (now: Snapshot): PanelKey[] =>
    list === "metrics" ? now.chosen : now.state[list];
  return {
    key: panelName(entry),
    label,
    about,
    isOn: (now) => entries(now).some(isEntry),
    turn(on, { now }) {
      const kept = entries(now).filter((other) => !isEntry(other));
      // One that was there at the start goes back to its place.
      const first = (now.state._first_view[list] ?? now.state._data.tiles).map(panelName);
      const later = first.slice(first.indexOf(panelName(entry)) + 1);
      const comesLater = (name: string) => later.includes(name) || !first.includes(name);
      const place = first.includes(panelName(entry))
        ? kept.map(panelName).findIndex(comesLater)
        : -1;
      return { [list]: on ? kept.toSpliced(place < 0 ? kept.length : place, 0, entry) : kept };
    },
  };
}

const band = (kind: string, about: string): Switch => ({
  ...member("overlays", `ROC band, ${kind}`, `${kind}_band`, about),
  isLocked: ({ curves }) => !curves.some(({ series }) => `${kind}_band` in series),
});

function flag(key: "hide_numbers" | "large_type", label: string, about: string): Switch {
  return { key, label, about, isOn: ({ state }) => state[key], turn: (on) => ({ [key]: on }) };
}

const TEACHING = [
  flag("hide_numbers", "Hide the numbers", "so that a class can guess first"),
  flag("large_type", "Large type", "for a projector"),
];

const WHAT_IF: Switch[] = [
  {
    key: "costs",
    label: "Costs",
    about: "say what each error costs",
    isOn: ({ state }) => state.costs !== null,
    turn: (on, { last }) => ({ costs: on ? last.costs : null }),
    // Costs by row could not be brought back from here.
    isLocked: ({ state }) => Object.values(state.costs ?? {}).includes(null),
  },
  {
    key: "prevalence",
    label: "Prevalence",
    about: "suppose that positives are rarer or commoner",
    isOn: ({ state }) => state.prevalence !== null,
    turn: (on, session) => ({ prevalence: on ? firstPrevalence(session) : null }),
    isLocked: (now) =>
      now.overview ||
      now.scenarios.some(({ table }) => table.labelled !== null || table.state.detector),
  },
  {
    key: "review_from",
    label: "Review zone",
    about: "send unsure cases to a person",
    isOn: ({ outcome }) => outcome.hasZone,
    turn: (on, session) => ({ review_from: on ? firstZone(session) : null }),
    // A zone needs one threshold for all curves.
    isLocked: ({ state, curve }) => state.match !== "threshold" || curve.table.detector !== null,
  },
];

/** The zone that was last in use, or else one that reaches halfway to the end of the slider. */
function firstZone({ now, last, threshold }: Session): number {
  const [{ axis }, { table }] = [now.curve, now.scenario];
  if (last.reviewFrom !== null && (threshold - last.reviewFrom) * table.sign > 0)
    return last.reviewFrom;
  const share = (shareOf(axis, threshold) + Number(table.sign < 0)) / 2;
  const start = table.shortestWithin(valueAt(axis, share - 0.03), valueAt(axis, share + 0.03));
  return (threshold - start) * table.sign > 0 ? start : threshold;
}

function firstPrevalence({ now: { scenario }, last }: Session): number {
  const { tp, fp } = scenario.population ?? scenario.table.total;
  return last.prevalence ?? (tp && fp ? tp / (tp + fp) : 0.5);
}

function switches(session: Session, all: Switch[], isExplained = true): View[] {
  return all.map(({ label, about, isOn, turn, isLocked }) => {
    const { el, input } = checkbox(label, (on) => session.host.write(turn(on, session)));
    return {
      el: isExplained ? h("div", "rw-switch", el, muted(about ?? "")) : el,
      update(now) {
        input.checked = isOn(now);
        input.disabled = isLocked?.(now) ?? false;
      },
    };
  });
}

export function teachingControls(session: Session, isExplained = false): View[] {
  const fullScreen = button("Full screen", () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : (fullScreen.closest(".rw-page") ?? fullScreen.closest(".rw-outer"))?.requestFullscreen(),
  );
  fullScreen.hidden = !document.fullscreenEnabled;
  return [...switches(session, TEACHING, isExplained), still(fullScreen)];
}

/** `without` names switches to leave out, by key. */
export function optionsDrawer(session: Session, without: string[]): View {
  const el = h("div", "rw-drawer rw-options");
  const isWanted = ({ key }: Switch) => !without.includes(key);
  const some = (all: Switch[]) => switches(session, all.filter(isWanted));
  const reset = button("Reset the view", () => session.host.write(session.now.state._first_view));
  set(reset, { class: "rw-reset", title: "Go back to the first charts, shading and metrics" });
  const more = h("details", "rw-more");
  const sectionsOf = (named: Record<string, View[]>) =>
    Object.entries(named).map(([name, views]) =>
      group({ role: "group", "aria-label": name }, h("strong", {}, name), group({}, ...views)),
    );
  const build = derived(
    (now) => [`${Object.keys(now.state._panels)}`, now.overview],
    (now) => {
      const panels = Object.values(now.state._panels).map(({ name, title, x, y }) => {
        const key: PanelKey = name.includes(":") ? [x.metric, y.metric] : name;
        return member("panels", title, key, ABOUT_PANELS[name]);
      });
      const metrics = offered(Object.keys(METRICS), now).map((name) =>
        member("metrics", labelOf(name, now), name, now.overview ? "" : ABOUT_METRICS[name]),
      );
      const first = sectionsOf({
        "What if": some(WHAT_IF),
        Charts: some(panels.filter(({ key }) => COMMON.includes(key))),
      });
      const rest = sectionsOf({
        Metrics: some(metrics),
        "Other charts": some(panels.filter(({ key }) => !COMMON.includes(key))),
        Shading: some([
          band("pointwise", "the uncertainty at each point"),
          band("simultaneous", "the uncertainty of the whole curve"),
          member("overlays", "Unreachable precision", "unreachable", "where no model can be"),
        ]),
        Teaching: teachingControls(session, true),
      });
      more.replaceChildren(h("summary", {}, "More"), ...rest.map((section) => section.el));
      el.replaceChildren(...first.map((section) => section.el), more, reset);
      return [...first, ...rest];
    },
  );
  return {
    el,
    update(now) {
      for (const section of build(now)) section.update(now);
    },
  };
}
