// A task that Python has set. roc_widget/classroom/marking.py marks in the same way.
import { slack } from "../../core/best";
import { metricValue } from "../../core/format";
import { flagged, GOALS } from "../../core/metrics";
import type { Task } from "../../core/protocol";
import { button, group, h } from "../../dom";
import type { Snapshot } from "../../snapshot";
import { comparison } from "../../views/comparison";
import { matrix } from "../../views/matrix";
import { panelGrid } from "../../views/panels";
import { slider } from "../../views/slider";
import { tiles } from "../../views/tiles";
import { limitText } from "../../wording/searches";
import { about, labelOf } from "../../wording/words";
import { MEANINGS } from "../dots";
import { type Lesson, stepper, type Verdict } from "../lesson";
import { FINDINGS } from "./findings";

export function mark({ goal, answer, best, leeway, topic, curve }: Task, now: Snapshot): Verdict {
  const [point, scenario] = [now.points[curve], now.scenarios[curve]];
  const isTooFew = flagged(point) < flagged(scenario.row(scenario.table.rowAt(answer)));
  const way = isTooFew === scenario.table.sign > 0 ? "Lower" : "Raise";
  const wrong = (why: string) => ({
    solved: false,
    message: `${why}. ${way} the threshold, to flag ${isTooFew ? "more" : "fewer"} cases.`,
  });
  for (const limit of goal.limits) {
    const { metric, sign, bound } = limit;
    const value = GOALS[metric].compute(point);
    if (!((value - bound) * sign >= -slack(metric, bound, Math.abs(bound))))
      return wrong(
        `The task asks for ${limitText(limit, now)}, and here it is ${metricValue(metric, value)}`,
      );
  }
  const value = GOALS[goal.metric].compute(point);
  const said = about(goal.metric, now.outcomes[curve]) + metricValue(goal.metric, value);
  const [found, ideal] = [
    `${labelOf(goal.metric, now)} is ${said}`,
    metricValue(goal.metric, best),
  ];
  const against = topic === "fairness" && `${found}, against the other group's ${ideal}`;
  if (!(Math.abs(value - best) <= leeway + 1e-9 * Math.abs(best)))
    return wrong(against || `${found}, and better is possible`);
  return { solved: true, message: `Right. ${against || `${found}, and the best is ${ideal}`}.` };
}

/** The mark, and for a lesson what the student's own answer shows. */
export function verdictOn(task: Task, now: Snapshot): Verdict {
  const { solved, message } = mark(task, now);
  return {
    solved,
    message: solved && task.topic ? `${message} ${FINDINGS[task.topic](now)}` : message,
  };
}

export const exercise = (task: Task): Lesson => ({
  title: "Exercise",
  text: () => task.text,
  build(session, signal, _words, recheck) {
    let submitted: number | undefined;
    const submit = () => {
      submitted = session.threshold;
      recheck();
      table?.el.closest(".rw")?.querySelector(".rw-feedback")?.scrollIntoView({ block: "nearest" });
    };
    const isAlone = session.now.shown.length === 1;
    // The table is only to be read, since the task is about one curve.
    const table = isAlone ? undefined : comparison(session, signal);
    const locked = table && {
      el: h("div", "rw-locked", table.el),
      update(now: Snapshot) {
        table.update(now);
        for (const control of table.el.querySelectorAll("button, select"))
          control.setAttribute("disabled", "");
      },
    };
    return {
      stage: [
        stepper(session, isAlone ? "" : session.now.curve.name),
        slider(session, signal),
        locked ??
          group(
            "rw-pairs",
            group("rw-pair", panelGrid(session, signal), matrix({ asides: MEANINGS })),
            tiles(session),
          ),
      ],
      task: task.prompt,
      answer: h("div", "rw-buttons", button("Submit", submit, { class: "rw-primary" })),
      check(now) {
        if (submitted !== session.threshold) submitted = undefined;
        return submitted === undefined || now.awaited !== null ? null : verdictOn(task, now);
      },
    };
  },
});
