import { drawCircle } from "./circle.js";
import { pointAt, seenIn } from "./scene.js";

const OPACITY = 0.55;

/** The model's predictions at one horizon, the last dot, and the person's own if they were asked. */
export function drawCloud(pen, scene, which, view) {
  const circle = drawCircle(pen, scene, false);
  const seen = seenIn(view);
  if (!seen) return;
  const { cloudSize, horizons, layout, palette } = view.movie;
  const { text, background } = pen.theme;
  const size = Math.max(1.6, Math.min(circle.edge / 36, 3.6));
  const nHere = Math.round(scene.staying[which] * cloudSize);
  const usualColour = layout === "clouds" ? palette.second : palette.model;
  circle.within(() => {
    for (const { here, usual, unit, weight } of scene.clouds) {
      const alpha = 1 - (1 - OPACITY) ** weight; // Layers of one point add up to the whole.
      for (let sample = 0; sample < cloudSize; sample++) {
        const [x, y] = pointAt(sample < nHere ? here : usual, sample);
        const fill = sample < nHere ? palette.model : usualColour;
        pen.dot(circle.place([x / unit, y / unit]), size, { fill, alpha });
      }
    }
    const latest = circle.place(pointAt(scene.dots, seen - 1));
    pen.dot(latest, 2 * size, { fill: background, stroke: text, width: 1.8 });
    for (let row = 0; row < scene.predictions.length; row += 4) {
      const [after, asked, ...guess] = scene.predictions.subarray(row, row + 4);
      if (after === seen && asked === horizons[which])
        pen.diamond(circle.place(guess), (layout === "class" ? 2 : 3.4) * size, {
          fill: palette.people,
          stroke: background,
        });
    }
  });
}
