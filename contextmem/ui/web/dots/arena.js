import { drawCircle } from "./circle.js";
import { dotColour, pointAt, seenIn } from "./scene.js";

function arrowsTo(ends, scene, circle, first, stop) {
  return Array.from({ length: stop - first }, (_, index) =>
    [scene.dots, ends].map((points) => circle.place(pointAt(points, first + index))),
  );
}

/** The dots so far, the current context's outline, and the recall of the latest dot. */
export function drawArena(pen, scene, view, newDots = []) {
  const circle = drawCircle(pen, scene, true);
  for (const dot of newDots) pen.dot(circle.place(dot), 4, { fill: view.movie.palette.neutral });
  const seen = seenIn(view);
  if (!seen) return circle.locate;
  const { model, people } = view.movie.palette;
  const { text, background } = pen.theme;
  const { radius, place } = circle;
  const size = Math.max(2, Math.min(radius / (scene.blocks.length > 60 ? 46 : 32), 8));
  const placeOf = (index) => place(pointAt(scene.dots, index));
  const ringed = (index, scale, width) => {
    const fill = dotColour(scene, index, view) ?? background;
    pen.dot(placeOf(index), scale * size, { fill, stroke: text, width });
  };

  circle.within(() => {
    const [x, y, long, short, angle] = scene.ellipse;
    const outline = [place([x, y]), long * radius, short * radius, -angle];
    pen.ellipse(...outline, { fill: model, alpha: 0.08 });
    pen.ellipse(...outline, { stroke: model, width: 1.5, dash: [5, 3] });
    const earlier = arrowsTo(scene.model, scene, circle, Math.max(seen - 250, 0), seen - 1);
    pen.arrows(earlier, {
      colour: model,
      ...(scene.zoom > 1 ? { width: 2, alpha: 0.8 } : { width: 1, alpha: 0.5 }),
    });
    for (let index = 0; index < seen; index++) {
      const fill = dotColour(scene, index, view);
      pen.dot(placeOf(index), size, fill ? { fill } : { stroke: text, alpha: 0.7 });
    }
    ringed(seen - 1, 1.5, 1.5);
    pen.arrows(arrowsTo(scene.person, scene, circle, seen - 1, seen), { colour: people, width: 3 });
    pen.arrows(arrowsTo(scene.model, scene, circle, seen - 1, seen), { colour: model, width: 3 });

    if (!view.hover) return;
    const ends = [view.hover.row, view.hover.column].map((cell) => view.movie.rows[cell] - 1);
    pen.line(ends.map(placeOf), { stroke: text, width: 1.5, dash: [3, 3] });
    for (const index of ends) ringed(index, 2.2, 2.5);
  });
  return circle.locate;
}

/** Every dot's recall so far, by the "model" or the "person". */
export function drawArrows(pen, scene, whose, view) {
  const circle = drawCircle(pen, scene, true);
  const seen = seenIn(view);
  if (!seen) return circle.locate;
  const colour = view.movie.palette[whose === "model" ? "model" : "people"];
  const crowding = Math.min(Math.max((200 / scene.blocks.length) ** 0.3, 0.5), 1.5);
  const width = Math.max(1.2, (crowding * circle.radius) / 95);
  const arrows = arrowsTo(scene[whose], scene, circle, 0, seen);
  circle.within(() => {
    for (const [from] of arrows) pen.dot(from, width, { fill: pen.theme.text, alpha: 0.45 });
    pen.arrows(arrows, { colour, width, alpha: 0.9 });
    pen.dot(arrows.at(-1)[0], 2.6 * width, { stroke: pen.theme.text, width: 2 });
  });
  return circle.locate;
}
