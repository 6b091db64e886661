const TRAIL = 12; // How many trials keep their arrows.
const REACH = 1.06; // How far past the circle the picture goes.

function pointAt(points, index) {
  return [points[2 * index], points[2 * index + 1]];
}

/** Draw the circle, and return the mapping between it and the canvas. */
function drawCircle(pen, labelled) {
  const { em, theme } = pen;
  const margin = labelled ? 1.3 * em : 0;
  const half = Math.max(5, Math.min(pen.width, pen.height) - margin) / 2;
  const [x0, y0, radius] = [(pen.width + margin) / 2, half, half / REACH];
  pen.dot([x0, y0], radius, { fill: theme.text, alpha: 0.035 });
  pen.dot([x0, y0], radius, { stroke: theme.text, alpha: 0.35 });
  for (const tick of labelled ? [-1, 0, 1] : []) {
    pen.text(String(tick).replace("-", "−"), x0 + tick * radius, y0 + half + 0.6 * em);
    pen.text(String(tick).replace("-", "−"), x0 - half - 0.6 * em, y0 - tick * radius);
  }
  if (labelled) {
    const faint = { stroke: theme.text, alpha: 0.1 };
    pen.line(
      [
        [x0 - radius, y0],
        [x0 + radius, y0],
      ],
      faint,
    );
    pen.line(
      [
        [x0, y0 - radius],
        [x0, y0 + radius],
      ],
      faint,
    );
  }
  return {
    radius,
    place: ([x, y]) => [x0 + x * radius, y0 - y * radius],
    locate: (x, y) => [(x - x0) / radius, (y0 - y) / radius],
    within: (draw) => pen.clipped(x0 - half, y0 - half, 2 * half, 2 * half, draw),
  };
}

function dotColour(scene, index, { show, frame, choices }) {
  const { contexts, neutral } = show.palette;
  if (choices.colour === "context")
    return contexts[scene.colours[frame * scene.blocks.length + index]];
  return scene.blocks[index] ? contexts[(scene.blocks[index] - 1) % contexts.length] : neutral;
}

/** The dots so far, the current context's outline, and the last `trail` trials' arrows. */
function drawTrials(pen, { place, radius }, scene, view, size, trail) {
  const { show, frame, trial } = view;
  for (let index = 0; index < trial; index++) {
    const style = { fill: dotColour(scene, index, view), alpha: index < trial - TRAIL ? 0.75 : 1 };
    pen.dot(place(pointAt(scene.dots, index)), size, style);
  }
  const [x, y, long, short, angle] = scene.ellipses.subarray(5 * frame);
  const outline = [place([x, y]), long * radius, short * radius, -angle];
  pen.ellipse(...outline, { fill: show.palette.model, alpha: 0.08 });
  pen.ellipse(...outline, { stroke: show.palette.model, width: 1.5, dash: [5, 3] });
  const latest = { fill: dotColour(scene, trial - 1, view), stroke: pen.theme.text, width: 1.5 };
  for (let index = Math.max(0, trial - trail); index < trial; index++) {
    const from = place(pointAt(scene.dots, index));
    const age = trial - 1 - index;
    const style = age ? { width: 1.4, alpha: 0.7 * (1 - age / trail) } : { width: 0.8 * size };
    if (!age) pen.dot(from, 1.5 * size, latest);
    pen.arrow(from, place(pointAt(scene.person, index)), { ...style, colour: show.palette.people });
    pen.arrow(from, place(pointAt(scene.model, index)), { ...style, colour: show.palette.model });
  }
}

/** Draw the arena, and return a function from a point on the canvas to one in the circle. */
export function drawArena(pen, scene, view) {
  const circle = drawCircle(pen, true);
  if (!view.trial) return circle.locate;
  circle.within(() => {
    const size = Math.max(2, Math.min(circle.radius / 48, 5));
    drawTrials(pen, circle, scene, view, size, TRAIL);
    if (!view.hover) return;
    const ends = [view.hover.row, view.hover.column].map((cell) => scene.trials[cell] - 1);
    const places = ends.map((index) => circle.place(pointAt(scene.dots, index)));
    pen.line(places, { stroke: pen.theme.text, width: 1.5, dash: [3, 3] });
    ends.forEach((index, end) => {
      const style = { fill: dotColour(scene, index, view), stroke: pen.theme.text, width: 2.5 };
      pen.dot(places[end], 2.4 * size, style);
    });
  });
  return circle.locate;
}

/** The latest dot, magnified: the model's arrow is short beside the whole circle. */
export function drawCloseUp(pen, scene, view) {
  const side = Math.min(pen.width, pen.height) - 2;
  const [left, radius] = [(pen.width - side) / 2, side / 0.44];
  const [x0, y0] = pointAt(scene.dots, view.trial - 1);
  const place = ([x, y]) => [left + side / 2 + (x - x0) * radius, side / 2 - (y - y0) * radius];
  pen.rect(left, 1, side, side, { fill: pen.theme.text, alpha: 0.035 });
  pen.clipped(left, 1, side, side, () => drawTrials(pen, { place, radius }, scene, view, 4, 1));
  pen.rect(left, 1, side, side, { stroke: pen.theme.text, alpha: 0.3 });
  const [x, y] = [left + 0.6 * pen.em, side - 0.8 * pen.em];
  pen.line(
    [
      [x, y],
      [x + 0.1 * radius, y],
    ],
    { stroke: pen.theme.text, width: 2, alpha: 0.7 },
  );
  pen.text("0.1", x + 0.1 * radius + 0.3 * pen.em, y, { align: "left" });
}

export function drawCloud(pen, scene, { horizon, n_here: nHere }, { show, frame, trial }) {
  const circle = drawCircle(pen, false);
  if (!trial) return;
  const { text, background } = pen.theme;
  const size = Math.max(1.6, circle.radius / 36);
  circle.within(() => {
    for (let sample = 0; sample < show.cloudSize; sample++) {
      const points = sample < nHere ? scene.here : scene.usual;
      const point = pointAt(points, frame * show.cloudSize + sample).map((x) => x / show.cloudUnit);
      pen.dot(circle.place(point), size, { fill: show.palette.model, alpha: 0.55 });
    }
    const latest = circle.place(pointAt(scene.dots, trial - 1));
    pen.dot(latest, 2 * size, { fill: background, stroke: text, width: 1.8 });
    for (let row = 0; row < scene.predictions.length; row += 4) {
      const [after, asked, ...guess] = scene.predictions.subarray(row, row + 4);
      if (after !== trial || asked !== horizon) continue;
      const [[x, y], reach] = [circle.place(guess), 3.4 * size];
      const diamond = [
        [x, y - reach],
        [x + reach, y],
        [x, y + reach],
        [x - reach, y],
        [x, y - reach],
      ];
      pen.line(diamond, { fill: show.palette.people, stroke: background });
    }
  });
}
