// The little of ipywidgets and anywidget that is used here.

export interface Model {
  // biome-ignore lint/suspicious/noExplicitAny: traits hold any JSON
  get(key: string): any;
  // biome-ignore lint/suspicious/noExplicitAny: messages hold any JSON
  on(event: string, listener: (message: any) => void): void;
  // biome-ignore lint/suspicious/noExplicitAny: as above
  off(event: string, listener: (message: any) => void): void;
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
}

export interface Manager {
  get_model(id: string): Promise<ChildModel> | undefined;
  create_view(model: ChildModel): Promise<FigureView>;
}

export interface FigureView {
  el: HTMLElement;
  mark_views?: { views: Promise<{ el: SVGElement; model: ChildModel }>[] };
  trigger(event: string): void;
  relayout(): void;
  remove(): void;
}

export function listen(
  model: Model,
  event: string,
  signal: AbortSignal,
  listener: Parameters<Model["on"]>[1],
): void {
  model.on(event, listener);
  signal.addEventListener("abort", () => model.off(event, listener));
}
