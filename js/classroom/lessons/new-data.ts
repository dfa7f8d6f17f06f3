// The lesson's data stands for everyone. The student's sample and the new ones are drawn from it.

import { counted, percent } from "../../core/format";
import { range } from "../../core/numbers";
import { button, buttonRow, h, image, set, stressed, swatch, type View, write } from "../../dom";
import type { Snapshot } from "../../snapshot";
import { masked } from "../../wording/words";
import { uniform } from "../binormal";
import { byClass, type Case, casesOf, dotStrip } from "../dots";
import { type Lesson, levers, onceMoved, right, term, type Verdict, wrong } from "../lesson";
import { wayTo } from "./phrases";

/** A sample's cases of each class, and the catches that make 90% of them. */
const [SIZE, NEEDED] = [50, 45];
/** How many new samples are judged, and how many of them may fall short. */
const [SAMPLES, MAY_FAIL] = [100, 5];
/** Fewer catches than this share the chart's first bar. */
const FEWEST = 35;

/** Cases of one class, the most suspicious first. */
type Sample = Case[];

const draw = (from: Case[], random: (nth: number) => number): Sample =>
  range(SIZE)
    .map((nth) => from[Math.floor(random(nth) * from.length)])
    .sort((a, b) => a.row - b.row);

const flaggedIn = (sample: Sample, row: number) => sample.filter((one) => one.row <= row).length;

/** The first row at which a sample's recall reaches 90%. */
const enoughFor = (sample: Sample) => sample[NEEDED - 1].row;

/** At this true recall, half of all samples fall short of 90%. */
const EVEN_CHANCE = 0.887;

/** Of many, the one whose 90% falls short half the time, so that the lesson does not rest on luck. */
function typical(from: Case[]): Sample {
  const samples = range(200).map((seed) => draw(from, (nth) => uniform(seed, nth)));
  const gapAt = (row: number) => Math.abs(flaggedIn(from, row) / from.length - EVEN_CHANCE);
  // Any threshold up to the sample's next catch gives it the same recall.
  const gaps = samples.map((one) => Math.max(gapAt(enoughFor(one)), gapAt(one[NEEDED].row - 1)));
  return samples[gaps.indexOf(Math.min(...gaps))];
}

/** How many of the new samples have each recall. */
function recallChart(catches: (now: Snapshot) => number[]): View {
  const levels = range(SIZE - FEWEST + 1).map((nth) => FEWEST + nth);
  const bars = levels.map((level) => h("span", level < NEEDED ? "rw-short-of" : ""));
  const ticks = levels.map((level) =>
    h("span", {}, level % 5 ? "" : `${level === FEWEST ? "≤" : ""}${(100 * level) / SIZE}%`),
  );
  const tally = h("p", "rw-tally");
  const axisName = h("div", "rw-axis-name", "Recall in a new sample. A bar counts the samples.");
  const short = h("span", {}, swatch("series7", [], 10), "short of the target");
  const key = h("div", "rw-legend", short);
  key.append(h("span", {}, swatch("series1", [], 10), "reaches it"));
  const slots = bars.map((bar, nth) => h("div", levels[nth] === NEEDED ? "rw-aim" : "", bar));
  const chart = image("rw-recalls", "How many new samples have each recall", ...slots, ...ticks);
  return {
    el: h("div", "rw-samples", tally, chart, axisName, key),
    update(now) {
      const caught = catches(now);
      const heights = levels.map(() => 0);
      for (const one of caught) heights[Math.max(one - FEWEST, 0)]++;
      const tallest = Math.max(...heights, 20);
      for (const [nth, height] of heights.entries())
        set(bars[nth], {
          style: `height:${(100 * height) / tallest}%`,
          "data-count": height || false,
        });
      const short = caught.filter((one) => one < NEEDED).length;
      const said = `${masked(now, `${short}`)} of ${counted(caught.length, "new sample")} ${short === 1 ? "falls" : "fall"} short of 90%.`;
      set(tally, { "data-short": short });
      write(tally, caught.length ? said : "No new sample is drawn yet.");
    },
  };
}

export const newData: Lesson = {
  title: "A threshold needs a margin",
  text: ({ positive, negative }) => [
    `Your ${term("target")} is a recall of 90%. You choose the threshold on one ${term("sample")}, of ${SIZE} ${positive} cases (◆) and ${SIZE} ${negative} ones (●).`,
    "The threshold will then be used on other cases. A new sample of those has another recall, just by chance.",
    `A ${term("margin")} is recall to spare: catching more than 90% in your own sample, on purpose.`,
  ],
  build(session, signal, _words, recheck) {
    const { table } = session.now.scenario;
    const [positives, negatives] = byClass(casesOf(table));
    const [mine, others] = [typical(positives), typical(negatives)];
    const rowOf = (now: Snapshot) => table.rowAt(now.point.threshold);
    const towards = (now: Snapshot, row: number) =>
      wayTo(now, [now.scenario.table.rowAt(table.thresholds[row])]);
    let fresh: Sample[] = [];
    /** How many of the new samples fell short while there was no margin. */
    let withNoMargin: number | undefined;
    const shortAt = (row: number) => fresh.filter((sample) => enoughFor(sample) > row).length;
    const hasNoMargin = (row: number) => flaggedIn(mine, row) === flaggedIn(mine, enoughFor(mine));

    function onMine(now: Snapshot): string[] {
      const [caught, alarms] = [flaggedIn(mine, rowOf(now)), flaggedIn(others, rowOf(now))];
      const recall = masked(now, `${percent(caught / SIZE)} (${caught} of ${SIZE})`);
      const raised = masked(now, `${alarms}`);
      return ["", "Your sample. ", "Recall ", recall, ", false alarms ", raised, "."];
    }
    const own = h("p", "rw-own-sample");
    const chart = recallChart((now) => fresh.map((sample) => flaggedIn(sample, rowOf(now))));
    function drawMore(size: number): void {
      const drawn = range(size).map(() => draw(positives, Math.random));
      fresh = [...fresh, ...drawn].slice(-SAMPLES);
      const row = rowOf(session.now);
      if (fresh.length === SAMPLES && hasNoMargin(row)) withNoMargin = shortAt(row);
      chart.update(session.now);
      recheck();
    }

    function judge(now: Snapshot): Verdict {
      const row = rowOf(now);
      if (withNoMargin === undefined && hasNoMargin(row))
        return wrong(`Your sample just reaches the target. Will new samples? Draw ${SAMPLES}.`);
      if (withNoMargin === undefined)
        return wrong(`First just reach 90% in your sample. ${towards(now, enoughFor(mine))}`);
      const short = shortAt(row);
      if (short > MAY_FAIL) {
        const enough = fresh.map(enoughFor).sort((a, b) => b - a)[MAY_FAIL];
        const margin = hasNoMargin(row) ? "With no margin" : "Here";
        return wrong(`${margin}, ${short} of ${SAMPLES} fall short. ${towards(now, enough)}`);
      }
      // Past this, a wider margin cannot help any of the samples.
      const ample = Math.max(...fresh.map(enoughFor));
      const isWasteful = flaggedIn(others, row) > flaggedIn(others, ample) || row === table.last;
      if (isWasteful && row > ample)
        return wrong(
          `That is more margin than it takes, and each false alarm costs. ${towards(now, ample)}`,
        );
      const price = Math.max(flaggedIn(others, row) - flaggedIn(others, enoughFor(mine)), 0);
      return right(
        `Now ${short} of ${SAMPLES} fall short, for ${counted(price, "more false alarm")} in your sample. With no margin it was ${withNoMargin}. A threshold that just reaches a target misses it about half the time.`,
      );
    }

    const judgeMoves = onceMoved(session, judge);
    const sampled = [...mine, ...others].sort((a, b) => a.row - b.row);
    const strip = dotStrip(session, signal, sampled);
    const one = button("Draw one new sample", () => drawMore(1));
    const many = button(`Draw ${SAMPLES} new samples`, () => drawMore(SAMPLES), "rw-primary");
    return {
      stage: [
        ...levers(session, signal, { ...strip, spoken: (now) => onMine(now).join("") }),
        { el: own, update: (now) => stressed(own, onMine(now)) },
        buttonRow(one, many),
        chart,
      ],
      task: `Just reach 90% in your sample, and draw ${SAMPLES} new samples. Then add just enough margin, so that at most ${MAY_FAIL} of them fall short.`,
      check: (now) => (fresh.length ? judge(now) : judgeMoves(now)),
    };
  },
};
