import { memoryHost } from "../host";
import { showPage } from "../page";
import type { State } from "../state";
import { explorer } from "../views/explorer";

showPage((state: State, signal) => explorer(memoryHost(state), signal));
