import { signed } from "../player/pen.js";

const REACH = 1.06; // How far past the circle the picture goes.

export function pointAt(points, index) {
  return [points[2 * index], points[2 * index + 1]];
}

/** How many dots have been seen in the frame on screen. */
export function seenIn({ show, frame }) {
  return show.rows[frame] ?? 0;
}

/** Draw the circle, and return the mapping between it and the canvas. */
export function drawCircle(pen, labelled) {
  const { em, theme } = pen;
  const margin = labelled ? 1.3 * em : 0;
  const half = Math.max(5, Math.min(pen.width, pen.height) - margin) / 2;
  const x0 = (pen.width + margin) / 2;
  const y0 = half;
  const radius = half / REACH;
  pen.dot([x0, y0], radius, { fill: theme.text, alpha: 0.035 });
  pen.dot([x0, y0], radius, { stroke: theme.text, alpha: 0.35 });
  if (labelled) {
    for (const tick of [-1, 0, 1]) {
      pen.text(signed(tick), x0 + tick * radius, y0 + half + 0.6 * em);
      pen.text(signed(tick), x0 - half - 0.6 * em, y0 - tick * radius);
    }
    const faint = { stroke: theme.text, alpha: 0.1 };
    pen.segment(x0 - radius, y0, x0 + radius, y0, faint);
    pen.segment(x0, y0 - radius, x0, y0 + radius, faint);
  }
  return {
    radius,
    place: ([x, y]) => [x0 + x * radius, y0 - y * radius],
    locate: (x, y) => [(x - x0) / radius, (y0 - y) / radius],
    within: (draw) => pen.clipped(x0 - half, y0 - half, 2 * half, 2 * half, draw),
  };
}
