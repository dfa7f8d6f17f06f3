import { STATE_KEYS } from "../core/protocol";
import type { Ask } from "../host";
import { bqplotFigures } from "../jupyter/figures";
import { jupyterHost } from "../jupyter/host";
import type { Start } from "../jupyter/types";
import { Labeller } from "../labelling/desk";
import { deskView } from "../labelling/view";
import { Session } from "../session";
import { explorer } from "../views/explorer";
import { part } from "../views/parts";

const start: Start = (model, messages, life) => {
  const session = new Session(jupyterHost(model, STATE_KEYS, messages, life));
  session.host.figures = bqplotFigures(model, session, life);
  const ask = session.host.ask as Ask;
  const labeller = new Labeller(ask);
  messages((message) => message.progress && labeller.hear(message));
  const kernel = model.widget_manager?.kernel;
  const stop = () => labeller.stop();
  kernel?.statusChanged.connect((_, status) => /restarting|dead/.test(status) && stop());
  kernel?.disposed.connect(stop);
  return (signal, name) =>
    name
      ? part(session, signal, name)
      : explorer(session, signal, { above: deskView(labeller, ask, signal) });
};
export default start;
