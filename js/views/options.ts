// The Panels drawer: what is on show.
import { METRICS } from "../core/metrics";
import { UNIT_COSTS } from "../core/scenario";
import { button, h, type View } from "../dom";
import { latest } from "../latest";
import type { Snapshot } from "../snapshot";
import { type PanelKey, panelName, type State } from "../state";
import type { Store } from "../store";
import { checkbox } from "./fields";

type Switch = [
  label: string,
  isOn: (state: State) => boolean,
  turn: (on: boolean, now: Snapshot) => Partial<State>,
];

function member(key: "panels" | "metrics" | "overlays", label: string, entry: PanelKey): Switch {
  const isEntry = (other: PanelKey) => panelName(other) === panelName(entry);
  return [
    label,
    (state) => state[key].some(isEntry),
    (on, { state }) => ({
      [key]: [...state[key].filter((other) => !isEntry(other)), ...(on ? [entry] : [])],
    }),
  ];
}

function samplePrevalence({ scenario }: Snapshot): number {
  const { tp, fp } = scenario.table.total;
  return tp && fp ? tp / (tp + fp) : 0.5;
}

function sections({ _panels: described }: State): [string, Switch[]][] {
  const panels = Object.values(described).map(({ name, title, x, y }) =>
    member("panels", title, name.includes(":") ? [x.metric, y.metric] : name),
  );
  return [
    ["Charts", panels],
    [
      "Shading",
      [
        member("overlays", "ROC band, pointwise", "pointwise_band"),
        member("overlays", "ROC band, simultaneous", "simultaneous_band"),
        member("overlays", "Unreachable precision", "unreachable"),
      ],
    ],
    [
      "What if",
      [
        ["Costs", (state) => !!state.costs, (on) => ({ costs: on ? UNIT_COSTS : null })],
        [
          "Prevalence",
          (state) => state.prevalence !== null,
          (on, now) => ({ prevalence: on ? samplePrevalence(now) : null }),
        ],
      ],
    ],
    ["Metrics", Object.entries(METRICS).map(([name, { label }]) => member("metrics", label, name))],
    [
      "Teaching",
      [
        ["Hide the numbers", (state) => state.hide_numbers, (on) => ({ hide_numbers: on })],
        ["Large type", (state) => state.large_type, (on) => ({ large_type: on })],
      ],
    ],
  ];
}

export function fullScreenButton(): HTMLElement {
  const el = button("Full screen", () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : (el.closest(".rw-page") ?? el.closest(".rw-outer"))?.requestFullscreen(),
  );
  el.hidden = !document.fullscreenEnabled;
  return el;
}

export function optionsDrawer(store: Store, without: string[]): View {
  const el = h("div", "rw-drawer rw-options");
  const build = latest((_names: string) => {
    const boxes: { input: HTMLInputElement; label: string; isOn: Switch[1] }[] = [];
    const groups = sections(store.now.state).map(([name, switches]) => {
      const controls = switches
        .filter(([label]) => !without.includes(label))
        .map(([label, isOn, turn]) => {
          const box = checkbox(label, (on) => store.set(turn(on, store.now)));
          boxes.push({ input: box.input, label, isOn });
          return box.el;
        });
      if (name === "Teaching") controls.push(fullScreenButton());
      return h(
        "div",
        { role: "group", "aria-label": name },
        h("strong", {}, name),
        h("div", {}, ...controls),
      );
    });
    el.replaceChildren(...groups);
    return boxes;
  });
  return {
    el,
    update({ state, overview }) {
      // Costs by row could not be brought back from here.
      const fixed = [
        Object.values(state.costs ?? {}).includes(null) && "Costs",
        overview && "Prevalence",
      ];
      for (const { input, label, isOn } of build(`${Object.keys(state._panels)}`)) {
        input.checked = isOn(state);
        input.disabled = fixed.includes(label);
      }
    },
  };
}
