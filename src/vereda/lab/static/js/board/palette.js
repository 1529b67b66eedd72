// The style sheet's colours, as CSS for the canvas and as packed pixels for the raster.

const NAMES = [
  "stage",
  "panel",
  "ink",
  "floor",
  "wall",
  "rough",
  "shade",
  "smooth",
  "open",
  "on-open",
  "near",
  "far",
  "back-near",
  "back-far",
  "forgotten",
  "current",
  "path",
  "start",
  "goal",
  "over",
  "hidden-wall",
];

export const colours = {};
export const pixels = {};

export function readPalette() {
  const style = getComputedStyle(document.documentElement);
  for (const name of NAMES) {
    const key = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    colours[key] = style.getPropertyValue(`--${name}`).trim();
    const bytes = `${colours[key]}ff`.match(/\w\w/g).map((pair) => parseInt(pair, 16));
    pixels[key] = new Int32Array(Uint8Array.from(bytes).buffer)[0];
  }
}

/** The pixel that lies `share` of the way from `from` to `to`. Two channels per product. */
export function blend(from, to, share) {
  const part = (share * 256) | 0;
  const rest = 256 - part;
  const redBlue = ((from & 0xff00ff) * rest + (to & 0xff00ff) * part) >>> 8;
  const green = ((from & 0xff00) * rest + (to & 0xff00) * part) >>> 8;
  return 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
}

const roughness = (cost) => 1 - 1 / Math.sqrt(cost);

export function groundPixel(cost) {
  if (cost === 1) return pixels.floor;
  if (cost > 1) return blend(pixels.floor, pixels.rough, roughness(cost));
  return blend(pixels.floor, pixels.smooth, 1 - cost);
}

/** `pixel` laid over a cell. Terrain shades it, because mixing blue with brown would give grey. */
export function tinted(cost, pixel) {
  if (cost === 1) return pixel;
  if (cost > 1) return blend(pixel, pixels.shade, 0.6 * roughness(cost));
  return blend(pixel, groundPixel(cost), 0.45);
}
