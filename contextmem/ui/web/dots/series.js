import { trialTicks } from "../player/pen.js";
import { dotColour, seenIn } from "./scene.js";

const DENSITIES_SHARE = 0.24; // Of the width.
const FULL_DENSITY = 5; // What fills a density's column. The scale is a square root, to show tails.

/** Value against trial, for a line or a ring. Long experiments scroll with the playhead. */
function drawAxes(pen, scene, view, right) {
  const { em, theme } = pen;
  const { ticks, reach, copies, window } = scene.axis;
  const { numbers } = view.movie;
  const count = Math.min(window, numbers.length);
  const first = Math.max(seenIn(view) - count, 0);
  const left = (1.6 + 0.55 * Math.max(...ticks.map(([, label]) => label.length))) * em;
  const top = 1.5 * em;
  const height = pen.height - top - 2.6 * em;
  const step = (right - left) / count;
  const x = (index) => left + (index - first + 0.5) * step;
  const y = (value) => top + (height * (reach - value)) / (2 * reach);

  pen.rect(left, top, right - left, height, { fill: theme.text, alpha: 0.025 });
  pen.rect(left, top, right - left, height, { stroke: theme.text, alpha: 0.3 });
  for (const [value, label] of ticks) {
    pen.segment(left, y(value), pen.width, y(value), { stroke: theme.text, alpha: 0.08 });
    pen.text(label, left - 0.3 * em, y(value), { align: "right" });
  }
  pen.text("Value", 0.6 * em, top + height / 2, { turned: true });
  const shown = numbers.slice(first, first + count);
  for (const [place, number] of trialTicks(shown, (right - left) / (4.5 * em)))
    pen.text(number, x(first + place - 1), top + height + 0.8 * em);
  pen.text("Trial", (left + right) / 2, top + height + 2 * em);
  for (const trial of scene.episodeStarts.filter((at) => at > first + 1 && at <= first + count)) {
    const at = x(trial - 1.5);
    pen.segment(at, top, at, top + height, { stroke: theme.text, alpha: 0.6, dash: [2, 3] });
  }
  return {
    first,
    step,
    top,
    height,
    x,
    y,
    size: Math.max(1.6, Math.min(0.7 * step, 4.5)),
    /** `draw` gets a function from value to height, once for each copy of a ring. */
    within: (draw) =>
      pen.clipped(left, top, pen.width - left, height, () => {
        for (const turn of copies) draw((value) => y(value + turn));
      }),
  };
}

/** Each context is strong while it is visited, and faint while it waits for a return. */
function drawBands(pen, scene, view, { first, step, x }, y) {
  const count = seenIn(view) - first;
  const { contexts } = view.movie.palette;
  for (const { bands, colours, weight } of scene.bandings) {
    const lastSeen = new Map();
    for (let from = 0, to = 1; from < count; from = to++) {
      const [label, centre, half] = bands.subarray(3 * from, 3 * from + 3);
      while (to < count && bands[3 * to] === label) to++;
      const reach = Math.min(half, scene.axis.unit); // A wider band would overlap itself on a ring.
      const [upper, lower] = [reach, -reach].map((side) => y((centre + side) / scene.axis.unit));
      const fill = contexts[colours[first + from]];
      const stretch = (start, end, alpha) =>
        pen.rect(x(first + start - 0.5), upper, (end - start) * step, lower - upper, {
          fill,
          alpha: alpha * weight,
        });
      if (lastSeen.has(label)) stretch(lastSeen.get(label), from, 0.08);
      stretch(from, to, 0.3);
      lastSeen.set(label, to);
    }
  }
}

function arrowsTo(ends, scene, { x }, y, from, to) {
  return Array.from({ length: to - from }, (_, at) =>
    [scene.dots, ends].map((values) => [x(from + at), y(values[from + at])]),
  );
}

/** The person's predictions, as { after, horizon, value }. */
function predictionsIn({ predictions }) {
  return Array.from({ length: predictions.length / 3 }, (_, row) => {
    const [after, horizon, value] = predictions.subarray(3 * row, 3 * row + 3);
    return { after, horizon, value };
  });
}

/** The dots and their contexts, and beside them the predictions at `whichHorizons`. */
export function drawSeries(pen, scene, view, whichHorizons) {
  const right = pen.width * (1 - (DENSITIES_SHARE * (whichHorizons.length + 1)) / 4);
  const axes = drawAxes(pen, scene, view, right);
  const { first, size, x } = axes;
  const seen = seenIn(view);
  const { model, people } = view.movie.palette;
  const { text, background } = pen.theme;
  const made = predictionsIn(scene).filter(({ after }) => after > first && after <= seen);
  axes.within((y) => {
    const placeOf = (index) => [x(index), y(scene.dots[index])];
    const ringed = (index, scale, width) => {
      const fill = dotColour(scene, index, view) ?? background;
      pen.dot(placeOf(index), scale * size, { fill, stroke: text, width });
    };
    const isInSight = (value) => Math.abs(y(value) - axes.y(0)) < axes.height / 2 + 2 * size;
    drawBands(pen, scene, view, axes, y);
    for (const { after, horizon, value } of made)
      if (horizon === 1 && after < seen && isInSight(value))
        pen.diamond([x(after), y(value)], 0.95 * size, { stroke: people, alpha: 0.8 });
    const earlier = arrowsTo(scene.model, scene, axes, y, first, seen - 1);
    pen.arrows(
      earlier.filter(
        (_, at) => isInSight(scene.dots[first + at]) || isInSight(scene.model[first + at]),
      ),
      { colour: model, width: 1.2, alpha: 0.8 },
    );
    for (let index = first; index < seen; index++) {
      const fill = dotColour(scene, index, view);
      if (isInSight(scene.person[index]))
        pen.dot([x(index), y(scene.person[index])], 0.5 * size, { fill: people, alpha: 0.8 });
      if (isInSight(scene.dots[index]))
        pen.dot(placeOf(index), size, fill ? { fill } : { stroke: text, alpha: 0.7 });
    }
    ringed(seen - 1, 1.5, 1.5);
    pen.arrows(arrowsTo(scene.person, scene, axes, y, seen - 1, seen), {
      colour: people,
      width: 3,
    });
    pen.arrows(arrowsTo(scene.model, scene, axes, y, seen - 1, seen), { colour: model, width: 3 });
    if (!view.hover) return;
    for (const cell of [view.hover.row, view.hover.column])
      if (view.movie.rows[cell] > first) ringed(view.movie.rows[cell] - 1, 2.2, 2.5);
  });

  const width = (pen.width - right) / whichHorizons.length;
  whichHorizons.forEach((which, column) => {
    const left = right + (column + 0.14) * width;
    const horizon = view.movie.horizons[which];
    drawDensity(pen, scene, axes, { left, width: 0.86 * width, which, colour: model });
    pen.text(`+${horizon}`, left + 0.3 * width, 0.7 * pen.em);
    for (const { value } of made.filter((each) => each.after === seen && each.horizon === horizon))
      pen.diamond([left, axes.y(value)], 0.5 * pen.em, { fill: people, stroke: background });
  });
  pen.text("Predictions", (right + pen.width) / 2, axes.top + axes.height + 0.8 * pen.em);
}

/** A blend of "where I am" and "where I usually am", as the clouds of the disc are. */
function drawDensity(pen, { densities, staying, axis }, { y }, { left, width, which, colour }) {
  const count = densities.length / 2;
  const outline = Array.from({ length: count }, (_, bin) => {
    const density = staying[which] * densities[bin] + (1 - staying[which]) * densities[count + bin];
    const share = Math.min(Math.sqrt(density / axis.unit / FULL_DENSITY), 1);
    return [left + width * share, y(axis.reach * ((2 * bin + 1) / count - 1))];
  });
  pen.line([[left, y(-axis.reach)], ...outline, [left, y(axis.reach)]], {
    fill: colour,
    alpha: 0.35,
  });
  pen.line(outline, { stroke: colour, width: 1.5 });
  pen.segment(left, y(-axis.reach), left, y(axis.reach), { stroke: pen.theme.text, alpha: 0.3 });
}

/** Every recall in the window, by the "model" or the "person". */
export function drawSeriesArrows(pen, scene, whose, view) {
  const axes = drawAxes(pen, scene, view, pen.width - pen.em);
  const colour = view.movie.palette[whose === "model" ? "model" : "people"];
  axes.within((y) => {
    const arrows = arrowsTo(scene[whose], scene, axes, y, axes.first, seenIn(view));
    for (const [from] of arrows) pen.dot(from, 1.6, { fill: pen.theme.text, alpha: 0.45 });
    pen.arrows(arrows, { colour, width: 1.6, alpha: 0.9 });
  });
}
