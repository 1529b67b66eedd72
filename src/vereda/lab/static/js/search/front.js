// The front of the open list at every step, worked out once so that a frame only looks it up.

import { EXPANDED } from "./replay.js";

export const FRONT_SIZE = 5;

export class Front {
  /** Goes through the entries from best to worst; each joins the steps it lives in that have room. */
  constructor(replay) {
    const steps = replay.length + 1;
    this.entries = new Int32Array(steps * FRONT_SIZE);
    this.sizes = new Uint8Array(steps);
    const withRoom = [0, 1].map((side) => stepsOfSide(replay, side));
    for (const event of inQueueOrder(replay)) {
      const next = withRoom[replay.backward[event]];
      const last = replay.replacedAt[event];
      for (let step = follow(next, event + 1); step <= last; step = follow(next, step + 1)) {
        this.entries[step * FRONT_SIZE + this.sizes[step]++] = event;
        if (this.sizes[step] === FRONT_SIZE) next[step] = step + 1;
      }
    }
  }

  /** The events that opened the first few cells of the list that the search takes from next. */
  at(step) {
    return Array.from(
      { length: this.sizes[step] },
      (_, place) => this.entries[step * FRONT_SIZE + place],
    );
  }
}

/** By priority. Equals go in the order in which the search did take them, then latest first. */
function inQueueOrder(replay) {
  const { f, kind, replacedAt, length } = replay;
  const priority = Float32Array.from(f); // so that sums which differ in their last bits are equal
  const takenAt = replacedAt.map((event) => (kind[event] === EXPANDED ? event : length));
  return Int32Array.from({ length }, (_, event) => event)
    .filter((event) => replay.isOpen(event))
    .sort((a, b) => priority[a] - priority[b] || takenAt[a] - takenAt[b] || b - a);
}

/** A list in which each step of `side` points to itself, and every other step to the next. */
function stepsOfSide(replay, side) {
  const next = new Int32Array(replay.length + 2);
  let moving = 0;
  next[replay.length + 1] = replay.length + 1;
  for (let step = replay.length; step >= 0; step--) {
    if (replay.kind[step] === EXPANDED) moving = replay.backward[step];
    next[step] = moving === side ? step : step + 1;
  }
  return next;
}

function follow(next, step) {
  while (next[step] !== step) step = next[step] = next[next[step]];
  return step;
}
