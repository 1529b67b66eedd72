// Where cells are: along a stroke, in a resized map, and in a robot map's metres.

import { WALL } from "./scene.js";

/** The cells from `from` to `to`, each sharing a side with the last, so that a wall has no leaks. */
export function cellsBetween(from, to, cols) {
  const rowGap = Math.floor(to / cols) - Math.floor(from / cols);
  const colGap = (to % cols) - (from % cols);
  const [height, width] = [Math.abs(rowGap), Math.abs(colGap)];
  const cells = [from];
  for (let down = 0, across = 0; down < height || across < width;) {
    if ((across + 0.5) * height < (down + 0.5) * width) across += 1;
    else down += 1;
    cells.push(from + Math.sign(rowGap) * down * cols + Math.sign(colGap) * across);
  }
  return cells;
}

/** The fields of `map` with another size. The top-left corner stays where it is. */
export function resized(map, rows, cols) {
  const costs = new Float64Array(rows * cols).fill(1);
  for (let row = 0; row < Math.min(rows, map.rows); row++) {
    const first = row * map.cols;
    costs.set(map.costs.subarray(first, first + Math.min(cols, map.cols)), row * cols);
  }
  const [start, goal] = [map.start, map.goal].map((old) => {
    const row = Math.min(Math.floor(old / map.cols), rows - 1);
    const cell = row * cols + Math.min(old % map.cols, cols - 1);
    if (costs[cell] === WALL) costs[cell] = 1;
    return cell;
  });
  // A frame's origin is the bottom-left corner, which moves when rows come or go.
  const frame = map.frame && { ...map.frame, origin: inMetres(map, rows, 0) };
  return { rows, cols, costs, start, goal, frame };
}

/** The world's [x, y] at a point that is measured in cells from the top-left corner. */
export function inMetres({ frame, rows }, down, across) {
  const [right, up] = [across * frame.resolution, (rows - down) * frame.resolution];
  const [cos, sin] = [Math.cos(frame.yaw), Math.sin(frame.yaw)];
  return [frame.origin[0] + cos * right - sin * up, frame.origin[1] + sin * right + cos * up];
}
