import { channelsOf } from "../player/pen.js";

const scratch = document.createElement("canvas");

/**
 * α across and ρ up, with each belief as a soft patch. spatial/player/plane.py makes `frame` and
 * the patches. Returns a function from a point on the canvas to a place, from 0 to 1 each way.
 */
export function drawPlane(pen, frame, { patches = [], points = [], marker, target, palette }) {
  const { em, theme } = pen;
  const left = 3.2 * em;
  const margin = 2.9 * em; // For the corners, whose words must never lie under a patch.
  const width = pen.width - left - 1.2 * em;
  const height = pen.height - 2 * margin - 2.6 * em;
  const place = ([across, up]) => [left + across * width, margin + (1 - up) * height];
  const bottom = margin + height;

  pen.rect(left, margin, width, height, { fill: theme.text, alpha: 0.03 });
  for (const [name, corner] of Object.entries(frame.corners)) {
    const [isRight, isTop] = corner.at;
    const outline = [...place([isRight / 2, (isTop + 1) / 2]), width / 2, height / 2];
    if (name === target) pen.rect(...outline, { fill: palette.contexts[0], alpha: 0.14 });
    pen.rect(...outline, { stroke: theme.text, alpha: 0.12 });
    const x = isRight ? left + width : left;
    drawCorner(pen, corner, x, isTop ? margin / 2 : pen.height - margin / 2, width / 2);
  }
  for (const { shades, colour } of patches) {
    pen.context.imageSmoothingEnabled = true;
    pen.context.drawImage(imageOf(shades, palette[colour]), left, margin, width, height);
  }
  pen.rect(left, margin, width, height, { stroke: theme.text, alpha: 0.35 });

  const [low, high] = frame.logAlphas;
  for (let power = low; power <= high; power++)
    pen.text(10 ** power, place([(power - low) / (high - low), 0])[0], bottom + 0.8 * em);
  for (const rho of [0, 0.5, 1])
    pen.text(rho, left - 0.3 * em, place([0, rho])[1], { align: "right" });
  pen.text("Concentration α", left + width / 2, bottom + 1.9 * em);
  pen.text("Stickiness ρ", 0.6 * em, margin + height / 2, { turned: true });

  const size = (points.length > 60 ? 0.28 : 0.42) * em;
  for (const { at, isChosen, isVague } of points) {
    const ring = isChosen ? { stroke: theme.text, width: 2.5 } : { stroke: theme.background };
    const style = isVague ? { stroke: palette.people } : { fill: palette.people, ...ring };
    pen.dot(place(at), size * (isChosen ? 1.7 : 1), { ...style, alpha: 0.9 });
  }
  patches.forEach(({ middle, colour, label }, order) => {
    const [x, y] = place(middle);
    pen.diamond([x, y], 0.55 * em, { fill: palette[colour], stroke: theme.background, width: 1.5 });
    const align = middle[0] > 0.85 ? "right" : middle[0] < 0.15 ? "left" : "center";
    // Two labels go on their far sides, so that they cannot meet.
    const other = patches[1 - order]?.middle[1] ?? 1 - middle[1];
    const isAbove = patches.length > 1 ? middle[1] > other : middle[1] < 0.85;
    pen.text(label, x, Math.max(y + (isAbove ? -1.2 : 1.3) * em, margin + 0.6 * em), { align });
  });
  if (marker) {
    const across = (Math.log10(marker.alpha) - low) / (high - low);
    const at = place([Math.min(Math.max(across, 0), 1), marker.rho]);
    pen.dot(at, 0.6 * em, { stroke: theme.background, width: 6 });
    pen.dot(at, 0.6 * em, { stroke: palette.model, width: 3 });
    if (across < 0) pen.text(`← α ${marker.alpha}`, at[0] + em, at[1], { align: "left" });
  }
  return (x, y) => [(x - left) / width, 1 - (y - margin) / height];
}

/** A few words and a tiny garden, which run inward from `x`. */
function drawCorner(pen, { words, at: [isRight], path }, x, y, room) {
  const { em, theme } = pen;
  const inward = isRight ? -1 : 1;
  const radius = Math.min(1.25 * em, Math.max((room - 9.2 * em) / 2.3, 0.7 * em));
  const centre = [x + inward * radius, y];
  const dots = path.map(([across, up]) => [centre[0] + across * radius, y - up * radius]);
  pen.dot(centre, radius, { stroke: theme.text, alpha: 0.35 });
  pen.line(dots, { stroke: theme.text, alpha: 0.35, width: 0.7 });
  for (const dot of dots) pen.dot(dot, 1.3, { fill: theme.text });
  words.forEach((line, row) => {
    const align = isRight ? "right" : "left";
    pen.text(line, x + inward * 2.3 * radius, y + (row - 0.5) * 1.1 * em, { align });
  });
}

function imageOf(shades, colour) {
  const [width, height] = [shades[0].length, shades.length];
  const image = new ImageData(width, height);
  const channels = channelsOf(colour);
  shades.forEach((row, up) => {
    row.forEach((shade, across) => {
      image.data.set([...channels, 0.75 * shade], 4 * ((height - 1 - up) * width + across));
    });
  });
  Object.assign(scratch, { width, height });
  scratch.getContext("2d").putImageData(image, 0, 0);
  return scratch;
}
