// What cells show when there is room: arrows to their parents, numbers, and overestimates.

import { NUMBERS_FROM } from "../board/marks.js";
import { colours } from "../board/palette.js";
import { scene, WALL } from "../map/scene.js";
import { t } from "../text/language.js";
import { NONE } from "./replay.js";

export const ARROWS_FROM = 22; // pixels a cell

export function drawCrosses({ context, size, centreOf, eachVisibleCell }, isMarked) {
  // Clear of the arrow in the middle, and of the numbers in the corners.
  const aside = size >= ARROWS_FROM ? size * 0.33 : 0;
  const raised = size < NUMBERS_FROM ? aside : 0;
  const arm = Math.max(1.25, Math.min(size * (aside ? 0.1 : 0.16), 3.5));
  context.beginPath();
  eachVisibleCell((cell) => {
    if (!isMarked[cell]) return;
    const [x, y] = centreOf(cell);
    for (const slant of [arm, -arm]) {
      context.moveTo(x + aside - arm, y - raised - slant);
      context.lineTo(x + aside + arm, y - raised + slant);
    }
  });
  context.strokeStyle = colours.over;
  context.lineWidth = size < 16 ? 0.9 : 1.5;
  context.stroke();
}

/** `eventOf(cell)` is the event that a cell shows, or NONE. */
export function drawArrows({ context, size, centreOf, eachVisibleCell }, replay, eventOf) {
  const [reach, barb] =
    size >= NUMBERS_FROM ? [size * 0.12, size * 0.08] : [size * 0.2, size * 0.14];
  const [onClosed, onOpen] = [new Path2D(), new Path2D()];
  eachVisibleCell((cell) => {
    const event = eventOf(cell);
    if (event === NONE || replay.parent[event] === NONE) return;
    const arrows = replay.isOpen(event) ? onOpen : onClosed;
    const [[x, y], [parentX, parentY]] = [centreOf(cell), centreOf(replay.parent[event])];
    const angle = Math.atan2(parentY - y, parentX - x);
    const [tipX, tipY] = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    arrows.moveTo(2 * x - tipX, 2 * y - tipY);
    arrows.lineTo(tipX, tipY);
    for (const turn of [-0.6, 0.6]) {
      arrows.moveTo(tipX, tipY);
      arrows.lineTo(tipX - barb * Math.cos(angle + turn), tipY - barb * Math.sin(angle + turn));
    }
  });
  context.lineWidth = 1.2;
  context.strokeStyle = `${colours.ink}70`;
  context.stroke(onClosed);
  context.strokeStyle = `${colours.onOpen}70`;
  context.stroke(onOpen);
}

/** f at the top left, g and h along the bottom, and any terrain cost at the top right. */
export function drawNumbers({ context, size, centreOf, eachVisibleCell }, replay, eventOf) {
  const family = getComputedStyle(document.body).fontFamily;
  const short = (value) => {
    if (!Number.isFinite(value)) return "∞";
    const decimals = value < 1 ? 2 : value < 100 || size >= 80 ? 1 : 0;
    return String(Number(value.toFixed(decimals))).replace(".", t("decimal"));
  };
  const fromTrace = (values) => (_, event) => (event === NONE ? "" : short(values[event]));
  const terrain = (cost) => (cost === WALL || cost === 1 ? "" : `×${short(cost)}`);
  const corners = [
    { textOf: fromTrace(replay.f), side: -1, down: -0.21, isMain: true },
    { textOf: (cell) => terrain(scene.map.costs[cell]), side: +1, down: -0.22 },
    { textOf: fromTrace(replay.g), side: -1, down: 0.39 },
    { textOf: fromTrace(replay.h), side: +1, down: 0.39 },
  ];
  for (const { textOf, side, down, isMain } of corners) {
    context.font = `${isMain ? 700 : 400} ${size * (isMain ? 0.21 : 0.17)}px ${family}`;
    context.textAlign = side < 0 ? "left" : "right";
    context.globalAlpha = isMain ? 1 : 0.75;
    eachVisibleCell((cell) => {
      const event = eventOf(cell);
      const [text, [x, y]] = [textOf(cell, event), centreOf(cell)];
      context.fillStyle = replay.isOpen(event) ? colours.onOpen : colours.ink;
      if (text) context.fillText(text, x + side * size * 0.39, y + down * size, size * 0.42);
    });
  }
  context.globalAlpha = 1;
}
