import { type Lecture, lecture } from "../classroom/lecture";
import { part } from "../classroom/part";
import { CLASSROOM_DEFAULTS, type ClassroomState } from "../classroom/state";
import { memoryHost } from "../host";
import { showPage } from "../page";

showPage((state: Lecture | ClassroomState, signal) =>
  "parts" in state
    ? lecture(state, signal)
    : part(memoryHost({ ...CLASSROOM_DEFAULTS, ...state }), signal),
);
