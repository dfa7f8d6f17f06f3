// When and how the user's changes go to Python.

import type { AtRest, NotebookExtras, Request, State } from "../core/protocol";
import { onPress } from "../dom";
import type { Host } from "../host";
import { listen, type RootModel } from "./types";

/** A pause of this many milliseconds counts as coming to rest. */
const REST = 150;

// Every browser that shows the widget hears every reply, so these must differ between them.
export const unique = (): string => Math.random().toString(36).slice(2);

/** Returns whether there is still a kernel to send to. */
export function send(model: RootModel, message: AtRest | Request): boolean {
  try {
    model.send(message);
    return true;
  } catch {
    return false;
  }
}

const browser = unique();
let writes = 0;

/** What was written, each with a stamp by which Python tells whether it has seen a later one. */
function stamped(model: RootModel, written: Partial<State>): NotebookExtras["_edits"] {
  const edits: NotebookExtras["_edits"] = {};
  const stamp: [string, number] = [browser, writes++];
  const { curves } = model.get("_data") as State["_data"];
  for (const [key, value] of Object.entries(written)) {
    if (key === "_thresholds" || key === "_searches" || key === "_limits") {
      (value as unknown[]).forEach((own, place, all) => {
        const isShared = key !== "_limits" && place === all.length - 1;
        if (own === model.get(key)[place]) return;
        // The playground's state holds no curve, since the browser draws its only one.
        const curve = isShared ? null : (curves[place]?.id ?? null);
        edits[`${key}.${isShared ? -1 : place}`] = [stamp, own, curve];
      });
    } else if (key !== "threshold") {
      edits[key] = [stamp, value, key === "selected" ? curves[value as number].id : null];
    }
  }
  return edits;
}

/**
 * ipywidgets holds updates back while the kernel is busy, so a queued cell would overtake all but
 * the first. Changes therefore go as a message too when they rest.
 *
 * Each update makes JupyterLab redraw its toolbar, which doubles the time of a drag. So unless
 * Python has an observer, a drag is sent only when it pauses or ends.
 */
export function writer<S extends State>(model: RootModel, signal: AbortSignal): Host<S>["write"] {
  let changes: Record<string, unknown> = {};
  let edits: NotebookExtras["_edits"] = {};
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [isPressed, isHeld] = [false, false];

  function apply(update: Record<string, unknown>): void {
    // marimo reports a change at every set, so the listeners below would never come to an end.
    for (const [key, value] of Object.entries(update))
      if (model.get(key) !== value) model.set(key, value);
  }
  function rest(): void {
    if (isHeld) model.save_changes();
    if ("_edits" in changes) send(model, { changes });
    [changes, edits, isHeld] = [{}, {}, false];
  }
  onPress(signal, (isDown) => {
    isPressed = isDown;
    if (!isPressed) rest();
  });
  // A late echo of an earlier update must not undo the moves that are held.
  for (const key of ["_thresholds", "review_from", "_edits"])
    listen(model, `change:${key}`, signal, () => queueMicrotask(() => isHeld && apply(changes)));

  return (written) => {
    edits = { ...edits, ...stamped(model, written) };
    const update = { ...written, _edits: edits };
    Object.assign(changes, update);
    apply(update);
    isHeld = isPressed && !model.get("_watched");
    if (!isHeld) model.save_changes();
    if (!isPressed && timer === undefined) rest();
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      rest();
    }, REST);
  };
}
