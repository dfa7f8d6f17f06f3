import { type Shape, through } from "../../charts/surface";
import { svgSurface } from "../../charts/svg";
import type { Tick } from "../../core/axis";
import { count, counted, decimal, parseNumber, percent, rounded } from "../../core/format";
import { range, sum } from "../../core/numbers";
import type { Mark, Panel } from "../../core/protocol";
import type { Table } from "../../core/table";
import {
  button,
  buttonRow,
  group,
  h,
  image,
  muted,
  onKey,
  set,
  swatch,
  textBox,
  write,
} from "../../dom";
import type { Session } from "../../session";
import { chartBox, panelView } from "../../views/panels";
import { levelAt, masked } from "../../wording/words";
import { byClass, type Case, casesOf, dot } from "../dots";
import { type Lesson, right, term, type Verdict, type Words, wrong } from "../lesson";

const MOST_PAIRS = 10_000;
const RANKINGS = ["✗ Ranked wrongly", "A tie: half a point", "✓ Ranked rightly"];

/** The share ranked rightly against the number of pairs, in the look of the ROC panel. */
function runningChart(roc: Panel, auc: number) {
  const [, chance, curve] = roc.marks;
  const marks: Mark[] = [chance, curve, { ...curve, kind: "points", color: "ink", size: 10 }];
  const panel = { ...roc, name: "running", title: "So far", marks };
  const surface = svgSurface(panel);
  const ticks = range(5).map((power): Tick => [power, ["1", "10", "100", "1K", ""][power]]);
  surface.setScales({
    x: { transform: "log", domain: [0, 4], ticks, label: "Pairs drawn" },
    y: { transform: "linear", domain: [0, 1], ticks: roc.y.ticks, label: "Share ranked rightly" },
  });
  surface.setShape(0, through([0, 4], [auc, auc]));
  const figure = muted();
  const picture = image("rw-chart", "The share ranked rightly so far", surface.el);
  const legend = h("div", "rw-legend", h("span", {}, swatch("muted", chance.dash, 1), "the AUC"));
  return {
    el: set(chartBox(panel, figure, legend, picture), { class: "rw-panel rw-running" }),
    figure,
    draw(history: Shape) {
      surface.setShape(1, history);
      surface.setShape(2, history.slice(-1));
    },
  };
}

/** `seen` gives the share on screen, once enough pairs are drawn for it to mean something. */
function pairs(session: Session, signal: AbortSignal, { positive, negative }: Words) {
  const { scenario, curve, state } = session.now;
  const classes = byClass(casesOf(scenario.table));
  const running = runningChart(state._panels.area, curve.auc ?? 0.5);
  const scores = [h("strong"), h("strong")];
  const cards = [positive, negative].map((word, index) =>
    h("span", "rw-drawn-case", dot(!index), `${word}: `, scores[index]),
  );
  const outcome = h("strong", { role: "status" });
  const history: Shape = [];
  let [wins, last] = [0, [] as Case[]];

  function draw(times: number): void {
    while (times-- && history.length < MOST_PAIRS) {
      last = classes.map((side) => side[Math.floor(Math.random() * side.length)]);
      wins += (Math.sign(last[1].row - last[0].row) + 1) / 2;
      history.push([Math.log10(history.length + 1), wins / (history.length + 1)]);
    }
    running.draw(history);
    for (const one of buttons.slice(0, -1)) one.disabled = history.length >= MOST_PAIRS;
    update();
  }
  function update(): void {
    const { length } = history;
    for (const [index, el] of scores.entries()) write(el, length ? scoreText(last[index]) : "?");
    const order = length ? RANKINGS[Math.sign(last[1].row - last[0].row) + 1] : "";
    const settled = `${count(MOST_PAIRS)} pairs settle it. Start again to draw more.`;
    write(outcome, length >= MOST_PAIRS ? settled : order);
    const tally = masked(session.now, `${decimal(wins / length)} of ${counted(length, "pair")}`);
    write(set(running.figure, { "data-share": wins / length }), length ? tally : "");
  }
  const scoreText = ({ score }: Case) =>
    levelAt(session.now, score) ?? `${scenario.table.complete ? "" : "≈"}${rounded(score, 4)}`;
  function restart(): void {
    [wins, last, history.length] = [0, [], 0];
    draw(0);
  }

  const buttons = [
    button("Draw a pair", () => draw(1), "rw-primary"),
    button("Draw 100", () => draw(100)),
    button("Draw 1,000", () => draw(1000)),
    button("Start again", restart),
  ];
  const roc = panelView(session, state._panels.area, signal);
  const twoCharts = { class: "rw-panels", style: "--rw-charts:2" };
  const charts = group(twoCharts, { el: running.el, update }, roc);
  const drawn = h("div", "rw-drawn", ...cards, outcome);
  const view = group("rw-pairs", buttonRow(...buttons), drawn, charts);
  return { ...view, seen: () => (history.length < 100 ? Number.NaN : wins / history.length) };
}

/** Of 100 pairs, how many have the same score. */
function tiedPairs({ columns: { tp, fp }, last, total }: Table): number {
  const tied = range(last).map((row) => (tp[row + 1] - tp[row]) * (fp[row + 1] - fp[row]));
  return (100 * sum(tied)) / (total.tp * total.fp);
}

function judge(guess: number, auc: number, ties: number, seen: number): Verdict {
  if (!(guess >= 0 && guess <= 100)) return wrong("Type a number from 0 to 100.");
  const misranked = 100 * (1 - auc);
  const near = (value: number) => Math.abs(guess - Math.round(value)) <= 2;
  if (near(misranked)) {
    const left = `leaves about ${count(Math.round(misranked))} in 100`;
    return right(
      `An AUC of ${decimal(auc, 2)} ranks ${percent(auc)} of pairs rightly, which ${left}.`,
    );
  }
  if (near(misranked - ties / 2)) {
    const halves = `About ${count(Math.round(ties))} more are ties, and the AUC counts half of those as wrong`;
    return right(`Yes, not counting ties. ${halves}, which gives ${decimal(auc, 2)}.`);
  }
  if (near(100 * (1 - seen)))
    return wrong("Your pairs say so, but they are still too few. Draw 1,000 more.");
  if (near(100 * auc) || near(100 * seen))
    return wrong("That is how many are ranked rightly. How many does it leave?");
  if (guess > 0 && guess < 1)
    return wrong("That looks like a share. How many pairs is it, out of 100?");
  const advice = "Draw 1,000 pairs, read the share ranked rightly, and take it from 100%.";
  return wrong(`Too ${guess > misranked ? "many" : "few"}. ${advice}`);
}

export const area: Lesson = {
  title: "The area is a probability",
  text: ({ positive, negative, higher }) => [
    `The shaded ${term("area under the curve")} is the ${term("AUC")}. It judges the scores, with no threshold at all.`,
    `Draw one ${positive} case and one ${negative} case at random. The score ${term("ranks the pair rightly")} if the ${positive} case has the ${higher ? "higher" : "lower"} score. A tie counts as half.`,
    "Keep drawing. The share ranked rightly settles on the AUC: 0.5 for a coin toss, 1 for a perfect model.",
  ],
  build(session, signal, words, recheck) {
    const drawn = pairs(session, signal, words);
    const input = textBox({ name: "answer", "aria-label": "Your answer", inputmode: "decimal" });
    const ties = tiedPairs(session.now.scenario.table);
    let verdict: Verdict | null = null;
    function submit(): void {
      // The first number counts, as in "about 17 pairs".
      const [number = ""] = /[-−]?[.,]?\d[\d.,]*/.exec(input.value) ?? [];
      verdict = judge(parseNumber(number), session.now.curve.auc ?? 0.5, ties, drawn.seen());
      recheck();
    }
    onKey(input, "Enter", submit);
    // Not a form: Jupyter serves a saved page in a sandbox that blocks those.
    const answer = buttonRow(input, button("Check", submit));
    return {
      stage: [drawn],
      task: `Out of 100 random pairs, about how many does this score rank wrongly?${ties > 3 ? " Count a tie as half." : ""}`,
      answer,
      check: () => verdict,
    };
  },
};
