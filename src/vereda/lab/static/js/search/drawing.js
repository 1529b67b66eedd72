// One moment of a search, on a board. The work depends on the cells in view, not on the trace.

import { camera } from "../board/camera.js";
import { drawWalker } from "../board/characters.js";
import { drawEnds, drawOutline, drawRoute, drawSelection, NUMBERS_FROM } from "../board/marks.js";
import { blend, colours, groundPixel, pixels, tinted } from "../board/palette.js";
import { scene, WALL } from "../map/scene.js";
import { selection } from "../map/tools.js";
import { ARROWS_FROM, drawArrows, drawCrosses, drawNumbers } from "./annotations.js";
import { shownLayers } from "./legend.js";
import { EXPANDED, FORGOTTEN, NONE } from "./replay.js";

const CROSSES_FROM = 6;
const STRIPE_PIXELS = 2.5;

/** `walked` is the seconds since the timeline ended. Returns the board's pen. */
export function drawSearch(board, run, step, walked) {
  const { size } = camera.view(board);
  const shown = shownLayers();
  const replay = run?.replay;
  const over = shown.over ? run?.overestimates : null;
  const eventOf = (cell) => {
    const event = replay ? replay.latest(cell, step) : NONE;
    return event !== NONE && (replay.isOpen(event) ? shown.open : shown.closed) ? event : NONE;
  };
  const pixelOf = cellPainter(replay, eventOf);
  const pen = board.paint(over && size < CROSSES_FROM ? striped(pixelOf, over, size) : pixelOf);
  if (over && size >= CROSSES_FROM) drawCrosses(pen, over);
  if (replay) {
    if (shown.numbers && size >= ARROWS_FROM) drawArrows(pen, replay, eventOf);
    drawRoutes(pen, run, step, shown);
    if (shown.numbers && size >= NUMBERS_FROM) drawNumbers(pen, replay, eventOf);
  }
  drawSelection(pen);
  drawEnds(pen);
  if (step === replay?.length && shown.path) drawWalker(pen, run.path, walked);
  return pen;
}

function drawRoutes(pen, { replay, path }, step, shown) {
  const trace = (event, colour) => drawRoute(pen, replay.routeTo(event), colour, { dashed: true });
  const current = step === replay.length ? NONE : replay.current(step);
  if (shown.path && step === replay.length) drawRoute(pen, path, colours.path);
  if (shown.path) trace(current, colours.path);
  if (selection.cell !== null) trace(replay.latest(selection.cell, step), colours.ink);
  if (shown.current && current !== NONE) drawOutline(pen, replay.cell[current], colours.current);
}

function cellPainter(replay, eventOf) {
  const { wall, open, forgotten, near, far, backNear, backFar } = pixels;
  return (cell, cost) => {
    if (cost === WALL) return wall;
    const event = eventOf(cell);
    if (event === NONE) return groundPixel(cost);
    if (replay.kind[event] === FORGOTTEN) return tinted(cost, forgotten);
    if (replay.kind[event] !== EXPANDED) return open;
    const depth = replay.g[event] / (replay.highestG || 1);
    const shade = replay.backward[event]
      ? blend(backNear, backFar, depth)
      : blend(near, far, depth);
    return tinted(cost, shade);
  };
}

/** Cells too small for a cross are hatched, which leaves their own colour readable. */
function striped(pixelOf, isMarked, size) {
  const { cols } = scene.map;
  const width = Math.ceil(STRIPE_PIXELS / size);
  const isOnStripe = (cell) => (Math.floor(cell / cols) + (cell % cols)) % (4 * width) < width;
  return (cell, cost) => (isMarked[cell] && isOnStripe(cell) ? pixels.over : pixelOf(cell, cost));
}
