// The little of ipywidgets and anywidget that is used here.

// biome-ignore lint/suspicious/noExplicitAny: traits and messages hold any JSON
type Json = any;

type Listener = (message: Json) => void;

export interface Model {
  get(key: string): Json;
  on(event: string, listener: Listener): void;
  off(event?: string, listener?: Listener): void;
}

export interface RootModel extends Model {
  set(key: string, value: unknown): void;
  save_changes(): void;
  send(message: object): void;
  widget_manager?: Manager;
}

export interface ChildModel extends Model {
  /** Changes the model without queueing the change for Python. */
  set_state(state: object): void;
  get_state(dropDefaults?: boolean): object;
}

interface Signal {
  connect(listener: (sender: unknown, news: string) => unknown): void;
}

export interface Manager {
  /** Only JupyterLab and Notebook give it. */
  kernel?: { statusChanged: Signal; disposed: Signal };
  get_model(id: string): Promise<ChildModel> | undefined;
  create_view(model: ChildModel): Promise<FigureView>;
}

export interface FigureView {
  el: HTMLElement;
  mark_views?: { views: Promise<{ el: SVGElement; model: ChildModel }>[] };
  trigger(event: string): void;
  relayout(): void;
  getFigureSize?(): unknown;
  remove(): void;
}

/** Shows a widget, or the part with this name, until the signal is aborted. */
export type Show = (signal: AbortSignal, part?: string) => HTMLElement;

/** What a frontend bundle exports: it serves a model until the signal is aborted. */
export type Start = (model: RootModel, messages: Messages, signal: AbortSignal) => Show;

/** Adds a listener for the model's messages. The first also gets those that came before it. */
export type Messages = (listener: Listener) => void;

export function listen(model: Model, event: string, signal: AbortSignal, listener: Listener): void {
  model.on(event, listener);
  signal.addEventListener("abort", () => model.off(event, listener));
}
