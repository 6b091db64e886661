import { channelsOf, signed, trialTicks } from "../player/pen.js";
import { blockRuns, seenIn } from "./scene.js";

/** What a matrix panel shows: a value for each pair of trials, and its colour scale. */
export function matrixOf(kind, index, { movie, scenes }) {
  const { model, second, neutral } = movie.palette;
  const { levels } = movie;
  const kinds = {
    similarity: {
      cells: () => scenes[index].similarity,
      diagonal: levels,
      ink: (value) => [model, value / levels],
      range: [0, 1],
      name: "P(same context)",
    },
    distance: {
      cells: () => scenes[index].distance,
      diagonal: 0,
      ink: (value) => [neutral, Math.max(0, 1 - value / (2 * levels)) ** 3],
      range: [0, 2],
      name: "Distance",
    },
    difference: {
      cells() {
        const [a, b] = scenes.map((scene) => scene.similarity);
        return new Float32Array(a).map((value, cell) => value - b[cell]);
      },
      diagonal: 0,
      ink: (value) => [value > 0 ? model : second, Math.abs(value) / levels],
      range: [-1, 1],
      name: "A minus B",
    },
  };
  const matrix = kinds[kind];
  matrix.cells = matrix.cells();
  matrix.at = (i, j) => {
    const row = Math.max(i, j);
    const column = Math.min(i, j);
    return row === column ? matrix.diagonal : matrix.cells[(row * (row - 1)) / 2 + column];
  };
  return matrix;
}

/** Draw the matrix, and return a function from a point on the canvas to its cell. */
export function drawMatrix(pen, matrix, scene, view) {
  const { movie, frame, hover } = view;
  const seen = seenIn(view);
  const { em, theme } = pen;
  const side = Math.max(10, Math.min(pen.width - 6.2 * em, pen.height - 3.1 * em));
  const left = 3.2 * em + (pen.width - 6.2 * em - side) / 2;
  const top = 0.5 * em;
  const count = movie.rows.length;
  const last = movie.numbers.length;
  const cell = side / count;

  if (count) {
    pen.context.imageSmoothingEnabled = false;
    const filled = (frame + 1) * cell;
    pen.context.drawImage(cellImage(matrix, frame + 1, movie.levels), left, top, filled, filled);
  }
  for (const run of blockRuns(scene.blocks).filter((run) => run.first <= seen)) {
    const from = ((run.first - 1) / last) * side;
    const size = (Math.min(run.last, seen) / last) * side - from;
    pen.rect(left + from, top + from, size, size, { stroke: theme.text, alpha: 0.7 });
  }
  if (hover) {
    const [x, y] = [left + (hover.column + 0.5) * cell, top + (hover.row + 0.5) * cell];
    const dashed = { stroke: theme.text, alpha: 0.6, dash: [3, 3] };
    pen.segment(left, y, x, y, dashed);
    pen.segment(x, y, x, top + side, dashed);
  }

  pen.rect(left, top, side, side, { stroke: theme.text, alpha: 0.3 });
  for (const [place, tick] of trialTicks(movie.numbers, side / (3.2 * em))) {
    const at = ((place - 0.5) / last) * side;
    pen.text(tick, left + at, top + side + 0.8 * em);
    pen.text(tick, left - 0.3 * em, top + at, { align: "right" });
  }
  pen.text("Trial", left + side / 2, top + side + 2 * em);
  if (!(movie.numbers.at(-1) >= 1000))
    pen.text("Trial", left - 2.6 * em, top + side / 2, { turned: true });
  drawScale(pen, matrix, movie.levels, left + side + 0.6 * em, top, side);

  return (x, y) => {
    const row = Math.floor((y - top) / cell);
    const column = Math.floor((x - left) / cell);
    return Math.min(row, column) >= 0 && Math.max(row, column) <= frame ? { row, column } : null;
  };
}

const scratch = document.createElement("canvas");

function cellImage(matrix, count, levels) {
  const pixelOf = Uint32Array.from({ length: 3 * levels + 1 }, (_, index) => {
    const [colour, opacity] = matrix.ink(index - levels);
    const [red, green, blue] = channelsOf(colour);
    return (Math.round(255 * Math.min(opacity, 1)) << 24) | (blue << 16) | (green << 8) | red;
  });
  const image = new ImageData(count, count);
  const pixels = new Uint32Array(image.data.buffer);
  const { cells, diagonal } = matrix;
  for (let row = 0, cell = 0; row < count; row++) {
    for (let column = 0; column < row; column++, cell++) {
      const pixel = pixelOf[Math.min(cells[cell] + levels + 0.5, 3 * levels) | 0];
      pixels[row * count + column] = pixels[column * count + row] = pixel;
    }
    pixels[row * count + row] = pixelOf[diagonal + levels];
  }
  scratch.width = scratch.height = count;
  scratch.getContext("2d").putImageData(image, 0, 0);
  return scratch;
}

function drawScale(pen, { ink, range: [low, high], name }, levels, x, top, height) {
  const { em } = pen;
  const ramp = pen.context.createLinearGradient(0, top + height, 0, top);
  for (let stop = 0; stop <= 20; stop++) {
    const [colour, opacity] = ink((low + ((high - low) * stop) / 20) * levels);
    ramp.addColorStop(stop / 20, `rgba(${channelsOf(colour)},${opacity})`);
  }
  pen.rect(x, top, 0.6 * em, height, { fill: ramp });
  pen.rect(x, top, 0.6 * em, height, { stroke: pen.theme.text, alpha: 0.3 });
  pen.text(high, x + 1.4 * em, top + 0.4 * em);
  pen.text(signed(low), x + 1.4 * em, top + height - 0.4 * em);
  pen.text(name, x + 1.5 * em, top + height / 2, { turned: true });
}
