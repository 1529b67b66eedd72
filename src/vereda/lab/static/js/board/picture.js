// The boards of a view as one PNG, each under its caption.

import { colours } from "./palette.js";

const CAPTION_HEIGHT = 36;

export function pictureOf(boards) {
  const band = CAPTION_HEIGHT * devicePixelRatio;
  const picture = document.createElement("canvas");
  picture.width = boards.reduce((sum, { canvas }) => sum + canvas.width, 0);
  picture.height = band + Math.max(...boards.map(({ canvas }) => canvas.height));
  const context = picture.getContext("2d");
  context.fillStyle = colours.stage;
  context.fillRect(0, 0, picture.width, picture.height);
  context.fillStyle = colours.ink;
  context.font = `600 ${band * 0.4}px ${getComputedStyle(document.body).fontFamily}`;
  context.textAlign = "center";
  let left = 0;
  for (const { canvas, caption } of boards) {
    context.drawImage(canvas, left, band);
    context.fillText(caption, left + canvas.width / 2, band * 0.7, canvas.width * 0.94);
    left += canvas.width;
  }
  return new Promise((resolve) => picture.toBlob(resolve));
}
