// Mouse, pen and touch on a board: paint, drag the ends, inspect, pan and pinch.

import { scene } from "../map/scene.js";
import { brushFrom, currentTool, endAt, moveEnd, select } from "../map/tools.js";
import { camera } from "./camera.js";
import { markerRadius } from "./marks.js";

const CLICK_SLACK = 5; // pixels that a press may wander and still be a click
const FINGER_REACH = 16;

export function listenToPointers(board) {
  const { canvas } = board;
  const pointers = new Map();
  let gesture = null;
  const pointOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    scene.endStroke();
    gesture = pointers.size > 1 ? pinching(board, pointers) : begin(board, pointOf(event), event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    if (!pointers.has(event.pointerId)) {
      const movesMap = currentTool() === "inspect" ? "default" : "crosshair";
      canvas.style.cursor = endNear(board, point, event) ? "grab" : movesMap;
      return;
    }
    pointers.set(event.pointerId, point);
    gesture?.move(point);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (!pointers.delete(event.pointerId)) return;
      if (type === "pointerup") gesture?.finish();
      gesture = null;
      scene.endStroke();
    });
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      camera.zoomAt(board, Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), ...pointOf(event));
    },
    { passive: false },
  );
}

function begin(board, point, event) {
  const cell = board.cellAt(...point);
  const end = event.button === 0 && endNear(board, point, event);
  if (end) {
    return clickOrDrag(
      point,
      () => select(scene.map[end]),
      (to) => {
        const target = board.cellAt(...to);
        if (target !== null) moveEnd(end, target);
      },
    );
  }
  if (event.button !== 0 || cell === null || currentTool() === "inspect") {
    const pan = ([x, y], [lastX, lastY]) => camera.pan(board, x - lastX, y - lastY);
    return clickOrDrag(point, () => select(cell), pan);
  }
  const brush = brushFrom(cell, board.spared);
  // A finger paints nothing until it moves or lifts, because it may be the start of a pinch.
  if (event.pointerType === "touch") {
    return clickOrDrag(
      point,
      () => brush(cell),
      (to) => brush(board.cellAt(...to)),
    );
  }
  brush(cell);
  return { move: (to) => brush(board.cellAt(...to)), finish() {} };
}

function clickOrDrag(origin, click, drag) {
  let last = origin;
  return {
    move(point) {
      if (last === origin && distance(point, origin) < CLICK_SLACK) return;
      drag(point, last);
      last = point;
    },
    finish() {
      if (last === origin) click();
    },
  };
}

function pinching(board, pointers) {
  const measure = () => {
    const [a, b] = pointers.values();
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, gap: Math.max(1, distance(a, b)) };
  };
  let last = measure();
  return {
    move() {
      const now = measure();
      camera.pan(board, now.x - last.x, now.y - last.y);
      camera.zoomAt(board, now.gap / last.gap, now.x, now.y);
      last = now;
    },
    finish() {},
  };
}

function endNear(board, point, { pointerType }) {
  const drawn = markerRadius(camera.view(board).size);
  const reach = pointerType === "touch" ? Math.max(drawn, FINGER_REACH) : drawn;
  const gapTo = (end) => distance(point, board.centreOf(scene.map[end]));
  const nearer = gapTo("start") < gapTo("goal") ? "start" : "goal";
  return gapTo(nearer) <= reach ? nearer : endAt(board.cellAt(...point));
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
