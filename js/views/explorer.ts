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

/** The whole explorer. `controls` adds views under the header. */
export function explorer(
  host: Host,
  signal: AbortSignal,
  controls = (_store: Store): View[] => [],
): HTMLElement {
  const store = new Store(host, signal);
  const { _several: several, _classes: classes } = store.now.state;
  const [find, options, rows] = [findDrawer(store), optionsDrawer(store), rowsPreview(store)];
  const matrices = [matrix(host.ask && rows.toggle), ...(classes ? [classMatrix(store)] : [])];
  return frame(
    store,
    "rw-explorer",
    header(store, [
      ["Find", find],
      ["Panels", options],
    ]),
    find,
    options,
    ...controls(store),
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
