// A widget's traits as a host. roc_widget/widgets/connected.py is the other end.
import type { AtRest, NotebookExtras, Reply, Request, State } from "../core/protocol";
import { type Ask, type Host, NoKernel } from "../host";
import { slotOf } from "../state";
import { withFineTable } from "./fine";
import { listen, type Messages, type RootModel } from "./types";

/** A pause of this many milliseconds counts as coming to rest. */
const REST = 50;
// Every browser that shows the widget hears every reply, so these must differ between them.
const unique = () => Math.random().toString(36).slice(2);

/**
 * ipywidgets holds updates back while the kernel is busy, so a queued cell would overtake all but
 * the first. Changes therefore go as a message too when they rest. Python tells by their stamps
 * which it has seen.
 */
function writer<S extends State>(model: RootModel, signal: AbortSignal): Host<S>["write"] {
  let changes: Record<string, unknown> = {};
  let edits: NotebookExtras["_edits"] = {};
  let timer: ReturnType<typeof setTimeout> | undefined;

  function rest(): void {
    const message: AtRest = { changes };
    if ("_edits" in changes) send(model, message);
    [changes, edits] = [{}, {}];
  }
  addEventListener("pointerup", () => queueMicrotask(rest), { signal });

  return (written) => {
    const [stamp, before] = [unique(), model.get("_thresholds")];
    const { curves } = model.get("_data") as State["_data"];
    for (const [key, value] of Object.entries(written)) {
      const curve = key === "selected" ? curves[value as number].name : null;
      if (key !== "threshold" && key !== "_thresholds") edits[key] = [stamp, value, curve];
    }
    written._thresholds?.forEach((threshold, slot, all) => {
      const isShared = slot === all.length - 1;
      if (threshold === before[slot]) return;
      const curve = isShared ? null : curves[slot].name;
      edits[`_thresholds.${isShared ? -1 : slot}`] = [stamp, threshold, curve];
    });
    const update = { ...written, _edits: { ...edits } };
    Object.assign(changes, update);
    for (const [key, value] of Object.entries(update)) model.set(key, value);
    model.save_changes();
    if (timer === undefined) rest();
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      rest();
    }, REST);
  };
}

/** Returns whether there is still a kernel to send to. */
function send(model: RootModel, message: AtRest | Request): boolean {
  try {
    model.send(message);
    return true;
  } catch {
    return false;
  }
}

function asker(model: RootModel, signal: AbortSignal): Ask {
  const pending = new Map<string, (reply: Reply) => void>();
  listen(model, "msg:custom", signal, (reply: Reply) => pending.get(reply.id)?.(reply));
  return (ask, details) =>
    new Promise((resolve, reject) => {
      const id = unique();
      if (!send(model, { id, ask, details })) return reject(new NoKernel());
      pending.set(id, ({ result, error }) => {
        pending.delete(id);
        if (error === null) resolve(result as never);
        else reject(new Error(error));
      });
    });
}

export function jupyterHost<S extends State>(
  model: RootModel,
  keys: readonly (keyof S & string)[],
  messages: Messages,
  signal: AbortSignal,
): Host<S> {
  const read = () => Object.fromEntries(keys.map((key) => [key, model.get(key) ?? null])) as S;
  const write = writer<S>(model, signal);
  // jslink sets `threshold` alone.
  listen(model, "change:threshold", signal, () =>
    queueMicrotask(() => {
      const state = read();
      const { threshold, _thresholds: all } = state;
      if (threshold === all[slotOf(state)]) return;
      write({ threshold, _thresholds: all.with(slotOf(state), threshold) } as Partial<S>);
    }),
  );
  const host: Host<S> = {
    read,
    write,
    onChange(listener) {
      for (const key of keys) listen(model, `change:${key}`, signal, listener);
    },
    ask: asker(model, signal),
  };
  return withFineTable(host, messages);
}
