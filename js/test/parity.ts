// Answers one line of JSON with another, for tests/test_parity.py to compare with Python.
import { createInterface } from "node:readline";
import { scalesOf, shapeOf } from "../charts/shapes";
import { drawCurve } from "../classroom/binormal";
import { bestThreshold } from "../core/best";
import { intervalText } from "../core/format";
import { CELLS, METRICS, measure } from "../core/metrics";
import { snapshotter } from "../snapshot";
import { DEFAULTS, panelName } from "../state";
import { reason } from "../views/find";

const answers = {
  declarations: () => METRICS,
  view({ state, goal }) {
    const now = snapshotter()({ ...DEFAULTS, ...state });
    const best = goal && bestThreshold(now.scenario, goal);
    const names = Object.keys(METRICS);
    const shapes = state.panels.map((key) => {
      const panel = state._panels[panelName(key)];
      return panel.marks.map((mark) => shapeOf(panel, mark, now, scalesOf(panel, now)));
    });
    return {
      thresholds: now.points.map((point) => point.threshold),
      cells: CELLS.map((cell) => now.point[cell]),
      metrics: Object.fromEntries(names.map((name) => [name, measure(name, now.point)])),
      intervals: Object.fromEntries(names.map((name) => [name, now.interval(name)])),
      best,
      reason: goal && best !== undefined && reason(goal, best, now),
      texts: names.map((name) => now.interval(name) && intervalText(name, now.interval(name))),
      shapes,
    };
  },
  playground: ({ settings, seed }) => drawCurve(settings, seed),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { ask, ...details } = JSON.parse(line);
  const plain = (_key, value) =>
    value instanceof Float64Array ? [...value] : value === Infinity ? "inf" : value;
  console.log(JSON.stringify(answers[ask](details), plain));
}
