// A widget's traits as a host. roc_widget/widgets/connected.py is the other end.
import type { Reply, State } from "../core/protocol";
import { type Ask, type Host, NoKernel } from "../host";
import { slotOf } from "../state";
import { withFineTable } from "./fine";
import { listen, type Messages, type RootModel } from "./types";
import { send, unique, writer } from "./writer";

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
  function read(): S {
    const state = Object.fromEntries(keys.map((key) => [key, model.get(key) ?? null])) as S;
    // Only a comparison has a choice of matches.
    return { ...state, match: state.match ?? state._data.matches[0] };
  }
  const write = writer<S>(model, signal);
  /** jslink sets `threshold` alone, perhaps before this has loaded. */
  function followLink(): void {
    const state = read();
    const { threshold, _thresholds: all } = state;
    if (threshold === all[slotOf(state)]) return;
    write({ threshold, _thresholds: all.with(slotOf(state), threshold) } as Partial<S>);
    // If it were held, the link would send it along with its next threshold.
    model.save_changes();
  }
  listen(model, "change:threshold", signal, () => queueMicrotask(followLink));
  followLink();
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
