import { widgetModule } from "../jupyter/host";
import { DEFAULTS } from "../state";
import { explorer } from "../views/explorer";

export default widgetModule(DEFAULTS, explorer);
