import { forward, inverse, type Transform } from "../core/axis";
import { count, decimal, percent, rounded } from "../core/format";
import { clamp } from "../core/numbers";
import type { CurveState, DataState, Dials } from "../core/protocol";
import { button, group, h, muted, set, type View, write } from "../dom";
import type { Host } from "../host";
import { latest } from "../latest";
import { Session } from "../session";
import { explorer } from "../views/explorer";
import { checkbox } from "../views/fields";
import { drawCurve, positivesIn } from "./binormal";
import type { ClassroomState } from "./state";

type Writer = (value: number) => string;
type Dial = [key: keyof Dials, label: string, transform: Transform, step: number, text: Writer];
const INTRO =
  "Predict what a preset will do to the curves, then press it. Separation is how far apart the classes score, in standard deviations (SD), and spread is how varied the positives are.";
const DIALS: Dial[] = [
  ["separation", "Separation", "linear", 0.1, (value) => `${decimal(value, 1)} SD`],
  ["spread", "Spread", "log", Math.log10(2) / 8, (value) => `× ${value}`],
  ["prevalence", "Prevalence", "logit", 0.04, percent],
  ["n", "Sample size", "log", 0.03, count],
];

function dial(host: Host<ClassroomState>, [key, label, transform, step, text]: Dial): View {
  const [low, high] = host.read()._classroom.ranges?.[key] ?? [0, 1];
  const [min, max] = [forward(transform, low), forward(transform, high)];
  const input = h("input", { type: "range", name: key, "aria-label": label });
  set(input, { min, max: max + step * 0.99, step });
  const chosen = () => {
    const value = inverse(transform, input.valueAsNumber);
    return clamp(transform === "linear" ? Number(value.toFixed(1)) : rounded(value, 2), low, high);
  };
  input.addEventListener("input", () => host.write({ [key]: chosen() }));
  const readout = h("strong");
  return {
    el: h("label", "rw-dial", muted(label), readout, input),
    update() {
      const value = host.read()[key] ?? 0;
      // Rounding may give two notches the same value, and the keys must get past that.
      if (chosen() !== value) input.valueAsNumber = forward(transform, value);
      // A small sample cannot have just any share of positives.
      const { n } = host.read();
      const drawn = text(key === "prevalence" ? positivesIn(n, value) / n : value);
      write(readout, drawn);
      set(input, { "aria-valuetext": drawn });
    },
  };
}

function controls(host: Host<ClassroomState>, session: Session): View {
  const dials = group("rw-dials", ...DIALS.map((one) => dial(host, one)));
  const presets = Object.entries(host.read()._classroom.presets ?? {}).map(([name, settings]) => ({
    settings,
    el: button(name, () => session.move(settings.separation / 2, settings)),
  }));
  const reseed = () => host.write({ seed: (host.read().seed + 1) % 2 ** 30 });
  const again = button("Draw again", reseed, "rw-primary");
  const truth = checkbox("True curve", (on) => {
    const others = host.read().overlays.filter((name) => name !== "true_curve");
    host.write({ overlays: on ? [...others, "true_curve"] : others });
  });
  const row = h("div", "rw-presets", ...presets.map(({ el }) => el), again, truth.el);
  return {
    el: h("div", "rw-playground", h("p", "rw-muted rw-intro", INTRO), dials.el, row),
    update(now) {
      const state = host.read();
      dials.update(now);
      for (const { el, settings } of presets)
        set(el, { "aria-pressed": `${DIALS.every(([key]) => settings[key] === state[key])}` });
      truth.input.checked = state.overlays.includes("true_curve");
    },
  };
}

/** The ordinary explorer, on a curve that is drawn here instead of sent by Python. */
export function playground(host: Host<ClassroomState>) {
  const { _data: sent, _classroom: described } = host.read();
  const common = described.curve as CurveState;
  const draw = latest((version: string): DataState => {
    const [separation, spread, prevalence, n, seed] = version.split(" ").map(Number);
    const curve = drawCurve({ separation, spread, prevalence, n }, seed, common);
    return { ...sent, version, curves: [curve] };
  });
  const read = () => {
    const state = host.read();
    const { separation, spread, prevalence, n, seed } = state;
    // Here the prevalence is drawn, not rescaled to.
    const _data = draw([separation, spread, prevalence, n, seed].join(" "));
    return { ...state, prevalence: null, _data };
  };
  const session = new Session({ ...host, read });
  const without = ["prevalence", "pointwise_band", "simultaneous_band"];
  const show = (signal: AbortSignal) =>
    explorer(session, signal, { controls: controls(host, session), without });
  return { session, show };
}
