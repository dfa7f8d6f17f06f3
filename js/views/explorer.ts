import type { View } from "../dom";
import type { Session } from "../session";
import { findViews } from "./find";
import { frame } from "./frame";
import { header } from "./header";
import { matrix } from "./matrix";
import { notes } from "./notes";
import { optionsDrawer } from "./options";
import { panelGrid } from "./panels";
import { rowsPreview } from "./rows";
import { costControls, prevalenceControl } from "./settings";
import type { SEVERAL } from "./several";
import { slider } from "./slider";
import { leadingSentence, tiles } from "./tiles";
import { verdicts } from "./verdicts";

interface Variation {
  /** More controls, under the header. */
  controls?: View;
  /** A view above everything else. */
  above?: View;
  several?: typeof SEVERAL;
  /** Switches to leave out of the Panels drawer, by key. */
  without?: string[];
}

/** The header with its drawers, and the settings that are in use. */
export function controlsOf(session: Session, { controls, without = [] }: Variation = {}): View[] {
  const [[find, answer], options] = [findViews(session), optionsDrawer(session, without)];
  const top = [header(session, { Find: find, Panels: options }), find, options, controls ?? []];
  const settings = [costControls(session), prevalenceControl(session)];
  return [...top.flat(), ...settings, answer, verdicts(session)];
}

/** The matrices, of which one is on show at a time, and the rows that a cell opens. */
export function matricesOf(session: Session, several?: typeof SEVERAL): View[] {
  const rows = rowsPreview(session, (cell) => counts.mark(cell));
  const counts = matrix({ onPick: session.host.ask && rows.toggle });
  const ofClasses = session.now.state._data.classes && several?.classMatrix(session);
  return [counts, ...(ofClasses ? [ofClasses] : []), rows];
}

export function explorer(session: Session, signal: AbortSignal, variation: Variation = {}) {
  const [{ kind, state }, { above, several }] = [session.now, variation];
  const views = [
    above,
    ...controlsOf(session, variation),
    slider(session, signal),
    leadingSentence(),
    state._data.places && several?.timeline(session, signal),
    panelGrid(session, signal, "first", ...matricesOf(session, several)),
    kind.layout !== "single" && several?.comparison(session, signal),
    tiles(session),
    notes(session),
    panelGrid(session, signal, "further"),
    state._data.classes && several?.classTable(session, signal),
  ];
  return frame(session, signal, "rw-explorer", ...views.flatMap((view) => view || []));
}
