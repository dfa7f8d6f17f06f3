// What anywidget loads for each widget. A browser never frees a module, so this one is tiny, and
// it imports the frontend once for all widgets. It also brings each part to its widget.
import type { Messages, RootModel, Show, Start } from "../jupyter/types";

interface Waiting {
  ready: Promise<Show>;
  resolve(show: Show): void;
}

const BULKY = ["_code", "_data", "_panels", "_exact", "_figures"];
const KEY = Symbol.for("roc_widget.loader.1");
const page = globalThis as { [KEY]?: [Map<string, Promise<Start>>, Map<string, Waiting>] };
page[KEY] ??= [new Map(), new Map()];
const [bundles, widgets] = page[KEY];

function load(code: string): Promise<Start> {
  const url = () => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  const bundle = bundles.get(code) ?? import(url()).then((module) => module.default);
  bundles.set(code, bundle);
  return bundle;
}

/** A part may be shown before its widget has loaded. */
function widget(key: string): Waiting {
  const waiting = widgets.get(key) ?? ({} as Waiting);
  waiting.ready ??= new Promise((resolve) => {
    waiting.resolve = resolve;
  });
  widgets.set(key, waiting);
  return waiting;
}

export default {
  initialize({ model }: { model: RootModel }) {
    if (model.get("_part")) return undefined;
    const [key, life] = [model.get("_key"), new AbortController()];
    const early: unknown[] = [];
    const listeners: Parameters<Messages>[0][] = [];
    model.on("msg:custom", (message) => {
      if (!listeners.length) early.push(message);
      for (const listener of listeners) listener(message);
    });
    const messages: Messages = (listener) => {
      listeners.push(listener);
      for (const message of early.splice(0)) listener(message);
    };
    // Not awaited, since anywidget gives up on a slow start.
    load(model.get("_code")).then((start) => {
      if (life.signal.aborted) return;
      const show = start(model, messages, life.signal);
      widget(key).resolve(show);
      widget(key).ready = Promise.resolve(show);
    });
    return () => {
      life.abort();
      widgets.delete(key);
      // JupyterLab keeps a closed model, and its last view, for as long as the kernel runs.
      if (model.widget_manager) for (const key of BULKY) model.set(key, null);
    };
  },
  async render({ model, el }: { model: RootModel; el: HTMLElement }) {
    // Some hosts load a model only when it is asked for.
    const owner = model.get("_owner");
    if (owner) await model.widget_manager?.get_model(owner.replace("IPY_MODEL_", ""));
    const [show, life] = [await widget(model.get("_key")).ready, new AbortController()];
    el.classList.add("rw-host");
    el.append(show(life.signal, model.get("_part")));
    return () => {
      life.abort();
      el.replaceChildren();
    };
  },
};
