// Having the library run searches on the scene.

import { ask, setup } from "../app/server.js";
import { scene } from "../map/scene.js";
import { format, t, titleOf } from "../text/language.js";
import { Replay } from "./replay.js";

export const algorithmNamed = (name) => setup.algorithms.find((each) => each.name === name);

export const algorithmTitle = (name) => titleOf(`algorithm.${name}`, algorithmNamed(name).title);

/** The algorithm, with the choices that set this search apart from another of its kind. */
export function searchTitle({ algorithm, heuristic, weight }) {
  const choices = [
    heuristic && titleOf(`heuristic.${heuristic}`, heuristic),
    weight > 1 && `${t("search.weight").toLowerCase()} ${format(weight)}`,
  ].filter(Boolean);
  return algorithmTitle(algorithm) + (choices.length ? ` (${choices.join(", ")})` : "");
}

/** A run is { search, rows, cols, refusal } or { search, rows, cols, result, replay, ... }. */
export async function runSearches(searches) {
  const { rows, cols } = scene.map;
  const { runs, optimum } = await ask("search", { scene: scene.message(searches) }).catch(
    // The last answer must not stay on show over a map that it no longer answers.
    ({ message }) => ({ runs: searches.map(() => ({ refusal: message })) }),
  );
  return runs.map(({ trace, ...run }, index) => ({
    ...run,
    rows,
    cols,
    optimum,
    search: searches[index],
    replay: trace && new Replay(trace, rows * cols),
  }));
}

/** The last run stays on show until the next arrives, unless its cells no longer mean the same. */
export const ifItFits = (run) =>
  run?.rows === scene.map.rows && run.cols === scene.map.cols ? run : null;
