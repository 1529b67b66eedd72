// Keys that work anywhere on the page, outside text fields.

import { scene } from "../map/scene.js";
import { chooseTool, TOOLS } from "../map/tools.js";

export function startShortcuts(currentView) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input[type=text], select");
    if (isTyping || event.altKey || document.querySelector("dialog[open]")) return;
    const work = commandFor(event, currentView());
    if (!work) return;
    event.preventDefault();
    work();
  });
}

function commandFor(event, { player, boards }) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (boards.length === 0) return null;
    if (key === "z" && !event.shiftKey) return () => scene.undo();
    return key === "z" || key === "y" ? () => scene.redo() : null;
  }
  if (key === " " && !event.target.matches("button, summary, input:not([type=range])")) {
    return () => player.toggle();
  }
  if (key === ",") return () => player.step(-1);
  if (key === ".") return () => player.step(+1);
  const tool = TOOLS[Number(key) - 1];
  return tool ? () => chooseTool(tool) : null;
}
