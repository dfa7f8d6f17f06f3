import type { ClassroomExtras, State } from "../core/protocol";

export type ClassroomState = State & ClassroomExtras;
