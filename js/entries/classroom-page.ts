import { alone, type Lecture, lecture } from "../classroom/lecture";
import type { ClassroomState } from "../classroom/state";
import { showPage } from "../page";

showPage((state: Lecture | ClassroomState, signal) =>
  "parts" in state ? lecture(state, signal) : alone(state, signal),
);
