// The pieces of the explorer that can be shown by themselves.
import { group, type View } from "../dom";
import type { Session } from "../session";
import { classTable } from "./classes";
import { comparison } from "./comparison";
import { controlsOf, matricesOf } from "./explorer";
import { frame } from "./frame";
import { notes } from "./notes";
import { panelView } from "./panels";
import { SEVERAL } from "./several";
import { slider } from "./slider";
import { thresholdBox } from "./threshold-box";
import { tiles } from "./tiles";
import { timeline } from "./timeline";

const PARTS: Record<string, (session: Session, signal: AbortSignal) => View[]> = {
  controls: (session) => controlsOf(session),
  slider: (session, life) => [group("rw-controls", thresholdBox(session)), slider(session, life)],
  "panel distributions": (session, signal) => [slider(session, signal, "distributions")],
  matrix: (session) => matricesOf(session, SEVERAL),
  metrics: (session) => [tiles(session), notes(session)],
  timeline: (session, signal) => [timeline(session, signal)],
  table: (session, signal) => [
    session.now.state._data.classes ? classTable(session, signal) : comparison(session, signal),
  ],
};

/** `name` is one of the above, or "panel" and a panel's name. */
export function part(session: Session, signal: AbortSignal, name: string): HTMLElement {
  const panel = () => [panelView(session, session.host.read()._panels[name.slice(6)], signal)];
  return frame(session, signal, "rw-part", ...(PARTS[name]?.(session, signal) ?? panel()));
}
