export const BORN = 0.25; // A memory is drawn once this share of particles holds it.

/** How far either side of zero a scene's forces go. It holds still while the model changes. */
export function reachOf({ perturbations }) {
  return 1.25 * perturbations.reduce((most, force) => Math.max(most, Math.abs(force) || 0), 1);
}

/** A function from one range to another. */
export function linear(from, to, start, end) {
  return (value) => start + ((value - from) / (to - from)) * (end - start);
}

/** A curve of one value a trial, with gaps where there is none. */
export function trace(pen, values, x, y, style, count = values.length) {
  pen.context.beginPath();
  for (let at = 0; at < count; at++) {
    if (Number.isNaN(values[at])) continue;
    const isJoined = at > 0 && !Number.isNaN(values[at - 1]);
    pen.context[isJoined ? "lineTo" : "moveTo"](x(at), y(values[at]));
  }
  pen.paint(style);
}

/** The area between two curves. Trials that share two pixels are averaged, which fills far faster. */
export function band(pen, lows, highs, x, y, style) {
  const stride = Math.max(Math.round(2 / (x(1) - x(0))), 1);
  for (const [first, last] of stretches(lows.length, (at) => !Number.isNaN(lows[at]))) {
    const edge = (values) =>
      Array.from({ length: Math.ceil((last + 1 - first) / stride) }, (_, step) => {
        const start = first + step * stride;
        const shared = values.subarray(start, Math.min(start + stride, last + 1));
        const mean = shared.reduce((sum, value) => sum + value) / shared.length;
        return [x(start + (shared.length - 1) / 2), y(mean)];
      });
    pen.line([...edge(lows), ...edge(highs).reverse()], style);
  }
}

/** The stretches [first, last] on which `test` holds. */
export function stretches(count, test) {
  const found = [];
  for (let at = 0; at < count; at++) {
    if (!test(at)) continue;
    if (found.at(-1)?.[1] === at - 1) found.at(-1)[1] = at;
    else found.push([at, at]);
  }
  return found;
}
