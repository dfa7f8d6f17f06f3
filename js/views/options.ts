// The Panels drawer: what is on show.
import { METRICS } from "../core/metrics";
import { UNIT_COSTS } from "../core/scenario";
import { button, group, h, still, type View } from "../dom";
import { latest } from "../latest";
import type { Snapshot } from "../snapshot";
import { type PanelKey, panelName, type State } from "../state";
import type { Store } from "../store";
import { checkbox } from "./fields";

interface Switch {
  /** The trait, or the entry of a list trait, that it turns. */
  key: string;
  label: string;
  isOn(state: State): boolean;
  turn(on: boolean, now: Snapshot): Partial<State>;
  isLocked?(now: Snapshot): boolean;
}

function member(list: "panels" | "metrics" | "overlays", label: string, entry: PanelKey): Switch {
  const isEntry = (other: PanelKey) => panelName(other) === panelName(entry);
  return {
    key: panelName(entry),
    label,
    isOn: (state) => state[list].some(isEntry),
    turn: (on, { state }) => ({
      [list]: [...state[list].filter((other) => !isEntry(other)), ...(on ? [entry] : [])],
    }),
  };
}

const flag = (key: "hide_numbers" | "large_type", label: string): Switch => ({
  key,
  label,
  isOn: (state) => state[key],
  turn: (on) => ({ [key]: on }),
});

const TEACHING = [flag("hide_numbers", "Hide the numbers"), flag("large_type", "Large type")];

const WHAT_IF: Switch[] = [
  {
    key: "costs",
    label: "Costs",
    isOn: (state) => state.costs !== null,
    turn: (on) => ({ costs: on ? UNIT_COSTS : null }),
    // Costs by row could not be brought back from here.
    isLocked: ({ state }) => Object.values(state.costs ?? {}).includes(null),
  },
  {
    key: "prevalence",
    label: "Prevalence",
    isOn: (state) => state.prevalence !== null,
    turn: (on, now) => ({ prevalence: on ? samplePrevalence(now) : null }),
    isLocked: (now) => now.overview,
  },
];

function samplePrevalence({ scenario }: Snapshot): number {
  const { tp, fp } = scenario.table.total;
  return tp && fp ? tp / (tp + fp) : 0.5;
}

function switches(store: Store, ...all: Switch[]): View[] {
  return all.map(({ label, isOn, turn, isLocked }) => {
    const { el, input } = checkbox(label, (on) => store.set(turn(on, store.now)));
    return {
      el,
      update(now) {
        input.checked = isOn(now.state);
        input.disabled = isLocked?.(now) ?? false;
      },
    };
  });
}

export function teachingControls(store: Store): View[] {
  const fullScreen = button("Full screen", () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : (fullScreen.closest(".rw-page") ?? fullScreen.closest(".rw-outer"))?.requestFullscreen(),
  );
  fullScreen.hidden = !document.fullscreenEnabled;
  return [...switches(store, ...TEACHING), still(fullScreen)];
}

/** `without` names switches to leave out, by key. */
export function optionsDrawer(store: Store, without: string[]): View {
  const el = h("div", "rw-drawer rw-options");
  const some = (all: Switch[]) =>
    switches(store, ...all.filter(({ key }) => !without.includes(key)));
  const build = latest((_names: string) => {
    const panels = Object.values(store.now.state._panels).map(({ name, title, x, y }) =>
      member("panels", title, name.includes(":") ? [x.metric, y.metric] : name),
    );
    const sections = Object.entries({
      Charts: some(panels),
      Shading: some([
        member("overlays", "ROC band, pointwise", "pointwise_band"),
        member("overlays", "ROC band, simultaneous", "simultaneous_band"),
        member("overlays", "Unreachable precision", "unreachable"),
      ]),
      "What if": some(WHAT_IF),
      Metrics: some(
        Object.keys(METRICS).map((name) => member("metrics", METRICS[name].label, name)),
      ),
      Teaching: teachingControls(store),
    }).map(([name, views]) =>
      group(
        { role: "group", "aria-label": name },
        still(h("strong", {}, name)),
        group({}, ...views),
      ),
    );
    el.replaceChildren(...sections.map((section) => section.el));
    return sections;
  });
  return {
    el,
    update(now) {
      for (const section of build(`${Object.keys(now.state._panels)}`)) section.update(now);
    },
  };
}
