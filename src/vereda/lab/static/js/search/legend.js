// The legend's entries that only some searches need.

import { byId } from "../app/dom.js";
import { algorithmNamed } from "./runs.js";

export function showLegendFor(runs) {
  byId("legend-over").hidden = !runs.some((run) => run?.overestimated);
  byId("legend-backward").hidden = !runs.some((run) => run?.replay?.isTwoSided);
  byId("legend-forgotten").hidden = !runs.some(
    (run) => run && algorithmNamed(run.search.algorithm).exponential,
  );
}
