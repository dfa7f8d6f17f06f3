// Answers one line of JSON with another, for tests/test_parity.py to compare with Python.
import { createInterface } from "node:readline";
import { thinned } from "../charts/scales";
import { scalesOf, shapeOf } from "../charts/shapes";
import { drawCurve } from "../classroom/binormal";
import { mark, verdictOn } from "../classroom/lessons/exercise";
import { compact, count, decimal, intervalText, percent } from "../core/format";
import { CELLS, METRICS } from "../core/metrics";
import { resultOf } from "../core/results";
import { summary, together } from "../core/summaries";
import { Finder, searchOf } from "../finder";
import { memoryHost } from "../host";
import { judgedLimits } from "../limits";
import { Session } from "../session";
import { basisOf, panelName } from "../state";
import { answerSentence } from "../wording/answers";
import { aboutCases, countedAs, summaryFigure } from "../wording/captions";
import { problemWith, whyNoPromise } from "../wording/problems";
import { verdictSentence } from "../wording/verdicts";
import { tileLabel } from "../wording/words";

const byMetric = (read) =>
  Object.fromEntries(Object.keys(METRICS).map((name) => [name, read(name)]));

const wordsOf = (now) => ({
  verdicts: judgedLimits(now).map((judged) => verdictSentence(judged, now)),
  cases: aboutCases(now),
  counted: countedAs(now),
  figures: ["auc", "average_precision", "eer", "accuracy_ratio", "brier_score"].map((name) =>
    summaryFigure(name, now),
  ),
  tiles: now.metrics.map((name) => tileLabel(name, now).replace("\u2060", "")),
});

const answers = {
  ticks: ({ scale, letters }) => thinned(scale, letters, Infinity).ticks,
  problems({ state, limits, isSure }) {
    const { now } = new Session(memoryHost(state));
    return limits.map((one) => problemWith(one, now) || (isSure ? whyNoPromise([one], now) : ""));
  },
  async search({ state, goal, action }) {
    const session = new Session(memoryHost(state));
    const query = { goal, curve: state.selected, basis: basisOf(state) };
    const result = resultOf(searchOf(session.now, query, state.selected));
    const finder = new Finder(
      session,
      () => {},
      () => {},
    );
    if (result.forced && action === "find") finder.take(query, result.found, []);
    else finder[action](query);
    await null;
    const { _thresholds, review_from, _searches, _limits } = session.now.state;
    const [thresholds, decision] = [
      [..._thresholds, review_from],
      [_searches, _limits],
    ];
    return { result, thresholds, decision, words: wordsOf(session.now) };
  },
  mark: ({ state }) => mark(state._classroom.task, new Session(memoryHost(state)).now),
  declarations: () => METRICS,
  formats: ({ value }) => [count, decimal, percent, compact, String].map((write) => write(value)),
  view({ state }) {
    const { now } = new Session(memoryHost(state));
    const panels = state.panels.map((key) => state._panels[panelName(key)]);
    const members = now.members.map((index) => now.outcomes[index]);
    const values = (name) => members.map((one) => (one.isTold(name) ? one.value(name) : NaN));
    const interval = (name) => now.outcome.interval(name);
    return {
      thresholds: now.points.map((point) => point.threshold),
      cells: CELLS.map((cell) => now.point[cell]),
      metrics: byMetric((name) => now.outcome.value(name)),
      intervals: byMetric(interval),
      texts: byMetric((name) => interval(name) && intervalText(name, interval(name))),
      summaries: now.kind.summaries.map((label) =>
        now.metrics.map((name) =>
          summary(label, name, values(name), () => together(name, members)),
        ),
      ),
      words: wordsOf(now),
      scales: panels.map((panel) => scalesOf(panel, now)),
      shapes: panels.map((panel) =>
        panel.marks.map((mark) => shapeOf(panel, mark, now, scalesOf(panel, now))),
      ),
    };
  },
  async moves({ state, moves }) {
    const session = new Session(memoryHost(state));
    for (const [action, value] of moves) await session[action](value);
    const { _thresholds, selected } = session.host.read();
    return [..._thresholds, selected];
  },
  async drag({ state, thresholds }) {
    const [session, verdicts] = [new Session(memoryHost(state)), []];
    for (const threshold of thresholds) {
      await session.move(threshold);
      verdicts.push(wordsOf(session.now).verdicts);
    }
    return verdicts;
  },
  answer: ({ state }) => answerSentence(new Session(memoryHost(state)).now),
  async attempts({ state, thresholds }) {
    const [session, verdicts] = [new Session(memoryHost(state)), []];
    for (const threshold of thresholds) {
      await session.move(threshold);
      verdicts.push(verdictOn(state._classroom.task, session.now));
    }
    return verdicts;
  },
  playground: ({ settings, seed, blank }) => drawCurve(settings, seed, blank),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { ask, ...details } = JSON.parse(line);
  const plain = (_key, value) =>
    value instanceof Float64Array ? [...value] : value === Infinity ? "inf" : value;
  console.log(JSON.stringify(await answers[ask](details), plain));
}
