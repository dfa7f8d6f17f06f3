import { bestRows } from "../../core/best";
import { slider } from "../../views/slider";
import { dotMatrix, dotStrip } from "../dots";
import { type Lesson, onceMoved, stepper, term, wayTo } from "../lesson";
import { counted } from "./phrases";

export const outcomes: Lesson = {
  title: "A threshold makes four outcomes",
  text: ({ positive, negative, side, own }) => [
    `Each dot is one ${own ? "case" : "tumour"}. A model gave it a ${term("score")}, and we also know the truth: ◆ is ${positive}, ● is ${negative}.`,
    `The ${term("threshold")} turns scores into decisions. Every case at or ${side} it is ${term("flagged")}: we predict ${positive}.`,
    `${term("Positive")} means flagged, and ${term("true")} means that the decision was right. Drag the threshold, and watch each dot change its box.`,
  ],
  build: (store) => ({
    stage: [stepper(store), slider(store, dotStrip(store)), dotMatrix(store)],
    task: "Make as few mistakes as you can. Misses and false alarms both count.",
    check: onceMoved(store, (now) => {
      const { fp, fn } = now.point;
      const best = bestRows(now.scenario, { metric: "accuracy", limits: [] });
      const made = `${counted(fn, "miss", "misses")} and ${counted(fp, "false alarm")}`;
      if (!best.includes(Number(now.point.source))) {
        return {
          solved: false,
          message: `${made} make ${counted(fp + fn, "mistake")}. Fewer is possible: try further ${wayTo(now, best)}.`,
        };
      }
      const why =
        fp + fn
          ? "The classes overlap, so some mistakes always remain."
          : "These classes do not overlap at all.";
      return { solved: true, message: `${made}: no threshold does better. ${why}` };
    }),
  }),
};
