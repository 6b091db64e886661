import { signed } from "../player/pen.js";

const REACH = 1.06; // How far past the circle the picture goes.

/** Draw the circle, or the square that a zoomed scene shows of it. Returns its mapping to the canvas. */
export function drawCircle(pen, { zoom }, labelled) {
  const { em, theme } = pen;
  const margin = labelled ? (zoom > 1 ? 2.6 : 1.3) * em : 0;
  const half = Math.max(5, Math.min(pen.width - margin, pen.height - 1.3 * em * labelled)) / 2;
  const x0 = (pen.width + margin) / 2;
  const y0 = half;
  const edge = half / REACH;
  const radius = edge * zoom;
  for (const style of [
    { fill: theme.text, alpha: 0.035 },
    { stroke: theme.text, alpha: 0.35 },
  ]) {
    if (zoom > 1) pen.rect(x0 - edge, y0 - edge, 2 * edge, 2 * edge, style);
    else pen.dot([x0, y0], edge, style);
  }
  if (labelled) {
    const [tick, digits] = zoom > 1 ? [Math.floor(8.5 / zoom) / 10, 1] : [1, 0];
    for (const at of [-tick, 0, tick]) {
      const label = signed(at, at ? digits : 0);
      pen.text(label, x0 + at * radius, y0 + half + 0.6 * em);
      pen.text(label, x0 - half - 0.2 * em, y0 - at * radius, { align: "right" });
    }
    const faint = { stroke: theme.text, alpha: 0.1 };
    pen.segment(x0 - edge, y0, x0 + edge, y0, faint);
    pen.segment(x0, y0 - edge, x0, y0 + edge, faint);
  }
  const clip = zoom > 1 ? edge : half;
  return {
    radius,
    edge,
    place: ([x, y]) => [x0 + x * radius, y0 - y * radius],
    locate: (x, y) => [(x - x0) / radius, (y0 - y) / radius],
    within: (draw) => pen.clipped(x0 - clip, y0 - clip, 2 * clip, 2 * clip, draw),
  };
}
