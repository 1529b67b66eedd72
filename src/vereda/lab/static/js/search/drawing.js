// One moment of a search, on a board. The work depends on the cells in view, not on the trace.

import { drawWalker } from "../board/characters.js";
import {
  drawCross,
  drawEnds,
  drawOutline,
  drawRoute,
  drawSelection,
  NUMBERS_FROM,
} from "../board/marks.js";
import { blend, colours, groundPixel, pixels, tinted } from "../board/palette.js";
import { scene, WALL } from "../map/scene.js";
import { selection } from "../map/tools.js";
import { t } from "../text/language.js";
import { EXPANDED, FORGOTTEN, NONE } from "./replay.js";

const ARROWS_FROM = 26; // pixels a cell
const CROSSES_FROM = 9;

/** `walked` is the seconds since the timeline ended, or null. */
export function drawSearch(board, run, step, walked) {
  const shown = Object.fromEntries(
    [...document.querySelectorAll("[name=layer]")].map((box) => [box.value, box.checked]),
  );
  const replay = run?.replay;
  const over = shown.over ? run?.overestimates : null;
  const pixelOf = cellPainter(replay, step, shown);
  const hasCrosses =
    over && board.centreOf(scene.map.cols)[1] - board.centreOf(0)[1] >= CROSSES_FROM;
  const pen = board.paint(over && !hasCrosses ? withStain(pixelOf, over) : pixelOf);
  const isOver = step === replay?.length;
  if (hasCrosses) drawCrosses(pen, over);
  if (replay) {
    if (pen.size >= ARROWS_FROM) drawArrows(pen, replay, step, shown);
    const current = isOver ? NONE : replay.current(step);
    if (shown.path && isOver) drawRoute(pen, run.path, colours.path);
    if (shown.path && !isOver)
      drawRoute(pen, replay.routeTo(current), colours.path, { dashed: true });
    if (selection.cell !== null) {
      drawRoute(pen, replay.routeTo(replay.latest(selection.cell, step)), colours.ink, {
        dashed: true,
      });
    }
    if (shown.current && current !== NONE) drawOutline(pen, replay.cell[current], colours.current);
    if (pen.size >= NUMBERS_FROM) drawNumbers(pen, replay, step, shown);
  }
  drawSelection(pen);
  drawEnds(pen);
  if (isOver && shown.path && walked !== null) drawWalker(pen, run.path, walked);
}

function cellPainter(replay, step, shown) {
  const { wall, open, forgotten, near, far, backNear, backFar } = pixels;
  return (cell, cost) => {
    if (cost === WALL) return wall;
    const event = replay ? replay.latest(cell, step) : NONE;
    if (!isShown(replay, event, shown)) return groundPixel(cost);
    if (replay.kind[event] === FORGOTTEN) return tinted(cost, forgotten);
    if (replay.kind[event] !== EXPANDED) return open;
    const depth = replay.g[event] / (replay.highestG || 1);
    return tinted(
      cost,
      replay.backward[event] ? blend(backNear, backFar, depth) : blend(near, far, depth),
    );
  };
}

const isShown = (replay, event, shown) =>
  event !== NONE && (replay.isOpen(event) ? shown.open : shown.closed);

function withStain(pixelOf, over) {
  return (cell, cost) =>
    over[cell] ? blend(pixelOf(cell, cost), pixels.over, 0.35) : pixelOf(cell, cost);
}

function drawCrosses(pen, over) {
  const { context } = pen;
  context.beginPath();
  pen.eachVisibleCell((cell) => over[cell] && drawCross(pen, cell));
  context.strokeStyle = colours.over;
  context.lineWidth = pen.size < 16 ? 1 : 1.5;
  context.stroke();
}

function drawArrows(pen, replay, step, shown) {
  const { context, size, centreOf } = pen;
  const [reach, barb] = [size * 0.17, size * 0.09];
  context.beginPath();
  pen.eachVisibleCell((cell) => {
    const event = replay.latest(cell, step);
    if (!isShown(replay, event, shown) || replay.parent[event] === NONE) return;
    const [[x, y], [parentX, parentY]] = [centreOf(cell), centreOf(replay.parent[event])];
    const angle = Math.atan2(parentY - y, parentX - x);
    const [tipX, tipY] = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    context.moveTo(2 * x - tipX, 2 * y - tipY);
    context.lineTo(tipX, tipY);
    for (const turn of [-0.6, 0.6]) {
      context.moveTo(tipX, tipY);
      context.lineTo(tipX - barb * Math.cos(angle + turn), tipY - barb * Math.sin(angle + turn));
    }
  });
  context.strokeStyle = `${colours.ink}80`;
  context.lineWidth = 1.25;
  context.stroke();
}

/** f at the top left, g and h along the bottom, as textbooks draw them. */
function drawNumbers(pen, replay, step, shown) {
  const { context, size, centreOf } = pen;
  const family = getComputedStyle(document.body).fontFamily;
  const point = t("decimal");
  const short = (value) => {
    if (!Number.isFinite(value)) return "∞";
    return String(Number(value.toFixed(value >= 100 && size < 80 ? 0 : 1))).replace(".", point);
  };
  const inset = size * 0.43;
  const places = [
    [replay.f, `700 ${size * 0.22}px`, "left", -inset, -size * 0.22],
    [replay.g, `${size * 0.18}px`, "left", -inset, inset],
    [replay.h, `${size * 0.18}px`, "right", inset, inset],
  ];
  context.fillStyle = colours.ink;
  for (const [values, font, align, right, down] of places) {
    context.font = `${font} ${family}`;
    context.textAlign = align;
    pen.eachVisibleCell((cell) => {
      const event = replay.latest(cell, step);
      if (!isShown(replay, event, shown)) return;
      const [x, y] = centreOf(cell);
      context.fillText(short(values[event]), x + right, y + down, size * 0.46);
    });
  }
}
