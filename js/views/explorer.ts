import type { View } from "../dom";
import type { Host } from "../host";
import { Store } from "../store";
import { classMatrix, classTable } from "./classes";
import { comparison } from "./comparison";
import { findDrawer } from "./find";
import { frame } from "./frame";
import { header, notes } from "./header";
import { matrix } from "./matrix";
import { optionsDrawer } from "./options";
import { panelGrid } from "./panels";
import { rowsPreview } from "./rows";
import { costControls, prevalenceControl } from "./settings";
import { slider } from "./slider";
import { tiles } from "./tiles";

interface Variation {
  /** More controls, under the header. */
  controls?: View;
  /** Switches to leave out of the Panels drawer, by key. */
  without?: string[];
}

export function explorer(
  host: Host,
  signal: AbortSignal,
  { controls, without = [] }: Variation = {},
): HTMLElement {
  const store = new Store(host, signal);
  const { _several: several, _classes: classes } = store.now.state;
  const [find, options, rows] = [
    findDrawer(store),
    optionsDrawer(store, without),
    rowsPreview(store),
  ];
  const matrices = [
    matrix({ onPick: host.ask && rows.toggle }),
    ...(classes ? [classMatrix(store)] : []),
  ];
  return frame(
    store,
    "rw-explorer",
    header(store, [
      ["Find", find],
      ["Panels", options],
    ]),
    find,
    options,
    ...(controls ? [controls] : []),
    costControls(store),
    prevalenceControl(store),
    slider(store),
    panelGrid(store, ...matrices),
    ...(several && !classes ? [comparison(store, several)] : []),
    tiles(store),
    notes(store),
    ...(classes ? [classTable(store, classes)] : []),
    rows,
  );
}
