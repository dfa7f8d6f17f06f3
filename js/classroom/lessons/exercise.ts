// A task that Python has set. roc_widget/classroom/marking.py marks in the same way.

import { isMetBy } from "../../core/best";
import { metricValue } from "../../core/format";
import { flagged, GOALS } from "../../core/metrics";
import type { Task } from "../../core/protocol";
import { button, buttonRow, group, h } from "../../dom";
import type { Snapshot } from "../../snapshot";
import { comparison } from "../../views/comparison";
import { matrix } from "../../views/matrix";
import { panelGrid } from "../../views/panels";
import { tiles } from "../../views/tiles";
import { limitText } from "../../wording/searches";
import { about, labelOf } from "../../wording/words";
import { MEANINGS } from "../dots";
import { type Lesson, levers, right, type Verdict, wrong } from "../lesson";
import { FINDINGS } from "./findings";

export function mark({ goal, answer, best, leeway, topic, curve }: Task, now: Snapshot): Verdict {
  const [point, scenario] = [now.points[curve], now.scenarios[curve]];
  const isTooFew = flagged(point) < flagged(scenario.row(scenario.table.rowAt(answer)));
  const way = isTooFew === scenario.table.sign > 0 ? "Lower" : "Raise";
  const hint = `${way} the threshold, to flag ${isTooFew ? "more" : "fewer"} cases.`;
  for (const limit of goal.limits) {
    const value = GOALS[limit.metric].compute(point);
    if (isMetBy(limit, value, Math.abs(limit.bound))) continue;
    const here = `here it is ${metricValue(limit.metric, value)}`;
    return wrong(`The task asks for ${limitText(limit, now)}, and ${here}. ${hint}`);
  }
  const value = GOALS[goal.metric].compute(point);
  const said = about(goal.metric, now.outcomes[curve]) + metricValue(goal.metric, value);
  const found = `${labelOf(goal.metric, now)} is ${said}`;
  const ideal = metricValue(goal.metric, best);
  const against = topic === "fairness" && `${found}, against the other group's ${ideal}`;
  if (!(Math.abs(value - best) <= leeway + 1e-9 * Math.abs(best)))
    return wrong(`${against || `${found}, and better is possible`}. ${hint}`);
  return right(`Right. ${against || `${found}, and the best is ${ideal}`}.`);
}

/** The mark, and for a lesson what the student's own answer shows. */
export function verdictOn(task: Task, now: Snapshot): Verdict {
  const { solved, message } = mark(task, now);
  const finding = solved && task.topic ? ` ${FINDINGS[task.topic](now)}` : "";
  return { solved, message: message + finding };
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
    const pictures = () =>
      group("rw-pair", panelGrid(session, signal), matrix({ asides: MEANINGS }));
    const results = locked ?? group("rw-pairs", pictures(), tiles(session));
    const whose = isAlone ? "" : session.now.curve.name;
    return {
      stage: [...levers(session, signal, undefined, whose), results],
      task: task.prompt,
      answer: buttonRow(button("Submit", submit, "rw-primary")),
      check(now) {
        if (submitted !== session.threshold) submitted = undefined;
        return submitted === undefined || now.awaited !== null ? null : verdictOn(task, now);
      },
    };
  },
});
