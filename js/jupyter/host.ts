import type { Host } from "../host";
import type { State } from "../state";
import { mountFigure } from "./bqplot";
import { listen, type RootModel } from "./types";

/** The widget's traits as a host. `defaults` names them, and fills in those it lacks. */
function jupyterHost<S extends State>(model: RootModel, defaults: S, signal: AbortSignal): Host<S> {
  const keys = Object.keys(defaults) as (keyof S & string)[];
  const pending = new Map<string, (reply: { result?: never; error?: string }) => void>();
  listen(model, "msg:custom", signal, (reply) => pending.get(reply.id)?.(reply));

  return {
    read: () => Object.fromEntries(keys.map((key) => [key, model.get(key) ?? defaults[key]])) as S,
    write(changes) {
      for (const [key, value] of Object.entries(changes)) model.set(key, value);
      model.save_changes();
    },
    onChange(listener) {
      for (const key of keys) listen(model, `change:${key}`, signal, listener);
    },
    ask: (question, details) =>
      new Promise((resolve, reject) => {
        // Every view of the widget hears every reply.
        const id = Math.random().toString(36);
        pending.set(id, ({ result, error }) => {
          pending.delete(id);
          if (error === undefined) resolve(result as never);
          else reject(new Error(error));
        });
        model.send({ ...details, id, ask: question });
      }),
    offerSurface(request) {
      let tried = false;
      // A panel opened from the menu gets its figure once Python has heard of it.
      const attempt = () => {
        const ids = model.get("_figures")?.[request.panel.name];
        if (tried || !ids || !model.widget_manager) return;
        tried = true;
        mountFigure(model.widget_manager, ids, request).catch((error) =>
          console.info("roc_widget draws this chart itself:", error.message),
        );
      };
      listen(model, "change:_figures", request.signal, attempt);
      attempt();
    },
  };
}

/** What anywidget loads: `show` builds one view of the widget. */
export function widgetModule<S extends State>(
  defaults: S,
  show: (host: Host<S>, signal: AbortSignal) => HTMLElement,
) {
  return {
    render({ model, el }: { model: RootModel; el: HTMLElement }) {
      const life = new AbortController();
      el.classList.add("rw-host");
      el.append(show(jupyterHost(model, defaults, life.signal), life.signal));
      return () => life.abort();
    },
  };
}
