import { bestRows } from "../../core/best";
import { counted } from "../../core/format";
import { dotMatrix, dotStrip } from "../dots";
import { type Lesson, levers, onceMoved, right, term, wrong } from "../lesson";
import { wayTo } from "./phrases";

export const outcomes: Lesson = {
  title: "A threshold makes four outcomes",
  text: ({ positive, negative, higher, own }) => [
    `Each mark is one ${own ? "case" : "tumour"}: ◆ is really ${positive}, ● is really ${negative}. ${own ? "Each has" : "A model gave each"} a ${term("score")}, ${higher ? "higher" : "lower"} when it is more suspicious.`,
    `We ${term("flag")} the cases at or ${higher ? "above" : "below"} the ${term("threshold")}, and fill their marks in. Drag it.`,
    `The four boxes are the ${term("confusion matrix")}. In their names, ${term("positive")} or ${term("negative")} says whether we flagged the case, and ${term("true")} or ${term("false")} whether that was right.`,
  ],
  build: (session, signal, { positive, negative }) => ({
    stage: [...levers(session, signal, dotStrip(session, signal)), dotMatrix(session)],
    task: "Make as few mistakes as you can: missed cases plus false alarms.",
    check: onceMoved(session, (now) => {
      const { fp, fn } = now.point;
      const best = bestRows(now.scenario, "accuracy");
      const made = `${counted(fn, "miss", "misses")} and ${counted(fp, "false alarm")}`;
      if (!best.includes(Number(now.point.source)))
        return wrong(`${made}: fewer is possible. ${wayTo(now, best)}`);
      const why =
        fp + fn ? ` Some ${negative} cases score like ${positive} ones, so mistakes remain.` : "";
      return right(`${made}: no threshold does better.${why}`);
    }),
  }),
};
