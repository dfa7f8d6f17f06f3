import { classroom } from "../classroom/classroom";
import { type Lecture, lecture } from "../classroom/lecture";
import type { ClassroomState } from "../classroom/state";
import { memoryHost } from "../host";
import { showPage } from "../page";

showPage((state: Lecture | ClassroomState, signal) =>
  "parts" in state ? lecture(state, signal) : classroom(memoryHost(state)).show(signal),
);
