import { drawCircle, pointAt, seenIn } from "./circle.js";

/** The model's predictions at one horizon, the last dot, and the person's own if they were asked. */
export function drawCloud(pen, scene, { horizon, n_here: nHere }, view) {
  const circle = drawCircle(pen, false);
  const seen = seenIn(view);
  if (!seen) return;
  const { cloudSize, palette } = view.show;
  const { cloudUnit } = scene;
  const { text, background } = pen.theme;
  const size = Math.max(1.6, circle.radius / 36);
  circle.within(() => {
    for (let sample = 0; sample < cloudSize; sample++) {
      const points = sample < nHere ? scene.here : scene.usual;
      const [x, y] = pointAt(points, (view.frame - scene.first) * cloudSize + sample);
      const at = circle.place([x / cloudUnit, y / cloudUnit]);
      pen.dot(at, size, { fill: palette.model, alpha: 0.55 });
    }
    const latest = circle.place(pointAt(scene.dots, seen - 1));
    pen.dot(latest, 2 * size, { fill: background, stroke: text, width: 1.8 });
    for (let row = 0; row < scene.predictions.length; row += 4) {
      const [after, asked, ...guess] = scene.predictions.subarray(row, row + 4);
      if (after === seen && asked === horizon)
        pen.diamond(circle.place(guess), 3.4 * size, { fill: palette.people, stroke: background });
    }
  });
}
