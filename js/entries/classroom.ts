import { part } from "../classroom/part";
import { CLASSROOM_DEFAULTS } from "../classroom/state";
import { widgetModule } from "../jupyter/host";

export default widgetModule(CLASSROOM_DEFAULTS, part);
