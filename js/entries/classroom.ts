import { classroom } from "../classroom/classroom";
import type { ClassroomState } from "../classroom/state";
import { CLASSROOM_KEYS, STATE_KEYS } from "../core/protocol";
import { bqplotFigures } from "../jupyter/figures";
import { jupyterHost } from "../jupyter/host";
import type { Start } from "../jupyter/types";
import { part } from "../views/parts";

const start: Start = (model, messages, life) => {
  const keys = [...STATE_KEYS, ...CLASSROOM_KEYS];
  const { session, show } = classroom(jupyterHost<ClassroomState>(model, keys, messages, life));
  session.host.figures = bqplotFigures(model, session, life);
  return (signal, name) => (name ? part(session, signal, name) : show(signal));
};
export default start;
