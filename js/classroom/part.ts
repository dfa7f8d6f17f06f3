import type { Host } from "../host";
import { lessonView } from "./lesson";
import { area } from "./lessons/area";
import { outcomes } from "./lessons/outcomes";
import { precisionRecall } from "./lessons/precision-recall";
import { rarePositives } from "./lessons/rare-positives";
import { rocCurve } from "./lessons/roc-curve";
import { playground } from "./playground";
import type { ClassroomState } from "./state";

const LESSONS = [outcomes, precisionRecall, rocCurve, area, rarePositives];

/** A lesson or the playground, whichever the state describes. */
export function part(host: Host<ClassroomState>, signal: AbortSignal): HTMLElement {
  const { lesson } = host.read()._classroom;
  return lesson ? lessonView(host, signal, LESSONS[lesson - 1]) : playground(host, signal);
}
