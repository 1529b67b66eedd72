// Light or dark: the system's choice until the user makes one.

import { byId } from "./dom.js";
import { redraw } from "./frames.js";
import { recall, remember } from "./preferences.js";
import { readPalette } from "../board/palette.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function apply(theme = recall("theme", systemIsDark.matches ? "dark" : "light")) {
  document.documentElement.dataset.theme = theme;
  readPalette();
  redraw();
}

export function startTheme() {
  apply();
  systemIsDark.addEventListener("change", () => apply());
  byId("theme").addEventListener("click", () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    remember("theme", theme);
    apply(theme);
  });
}
