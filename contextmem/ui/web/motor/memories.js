import { signed } from "../player/pen.js";
import { BORN, linear, reachOf } from "./scales.js";

/** A row for each memory: the force that it believes in, and its weight. Below them, their blend. */
export function drawMemories(pen, scene, { frame, movie, choices }) {
  const { em, theme } = pen;
  const { contexts, model, neutral, second } = movie.palette;
  const barWidth = Math.min(5.5 * em, 0.16 * pen.width);
  const left = 5 * em;
  const right = pen.width - 2 * barWidth - 1.6 * em;
  const reach = reachOf(scene);
  const scale = linear(-reach, reach, left, right);
  const x = (force) => scale(Math.max(-reach, Math.min(force, reach)));
  const top = 1.5 * em;
  const floor = pen.height - 2.7 * em;
  const count = scene.memories.reduce((sum, memory) => sum + memory.presence, 0);
  const pitch = (floor - top) / (Math.max(count, 3) + 2);
  const faint = { stroke: theme.text, alpha: 0.2 };
  const output = scene.output[frame];
  const blendAt = [x(output), floor - pitch / 2];
  const unbiasedAt = [x(output - scene.bias[frame]), blendAt[1]];

  for (const force of [-1, 0, 1]) {
    pen.segment(x(force), top, x(force), floor, { stroke: theme.text, alpha: 0.08 });
    pen.text(signed(force), x(force), floor + 0.8 * em);
  }
  pen.text("The force that each believes in", (left + right) / 2, floor + 2 * em);
  const force = scene.perturbations[frame];
  if (!Number.isNaN(force)) {
    pen.segment(x(force), top, x(force), floor, { stroke: neutral, width: 2, dash: [4, 3] });
    pen.text("true", x(force), 0.6 * em);
  }
  const barsAt = [right + em, right + 1.6 * em + barWidth];
  for (const [column, name] of ["Expected", "Blamed"].entries())
    pen.text(name, barsAt[column] + barWidth / 2, 0.6 * em);
  pen.text("Its probability before", pen.width - barWidth - 0.3 * em, floor + 0.8 * em);
  pen.text("and after feedback", pen.width - barWidth - 0.3 * em, floor + 2 * em);

  const drawRow = (row, name, colour, { expected, blamed }) => {
    const middle = top + (row + 0.5) * pitch;
    const tall = Math.min(pitch - 4, 1.6 * em);
    pen.text(name, 0, middle, { align: "left" });
    [expected[frame], blamed[frame]].forEach((share, column) => {
      const place = [barsAt[column], middle - tall / 2];
      pen.rect(...place, barWidth, tall, { fill: theme.text, alpha: 0.06 });
      pen.rect(...place, share * barWidth, tall, { fill: colour, alpha: 0.55 });
      pen.text(`${Math.round(100 * share)}%`, place[0] + barWidth / 2, middle);
    });
  };

  const drawMemory = (memory, row) => {
    const base = top + (row + 0.92) * pitch;
    const [state, sd] = [memory.state[frame], memory.sd[frame]];
    const colour = contexts[row];
    drawRow(row, `Memory ${row + 1}`, colour, memory);
    pen.segment(left, base, right, base, faint);
    if (Number.isNaN(state)) return;
    const bell = Array.from({ length: 25 }, (_, at) => (at - 12) / 4).map((z) => [
      x(state + z * sd),
      base - 0.82 * pitch * Math.exp((-z * z) / 2),
    ]);
    pen.line(bell, { fill: colour, stroke: colour, alpha: 0.85 });
    const pull = { stroke: colour, width: 0.5 + 9 * memory.expected[frame], alpha: 0.4 };
    if (!Number.isNaN(output)) pen.segment(x(state), base, ...unbiasedAt, pull);
  };
  scene.memories.forEach((memory, row) => {
    if (memory.presence && (memory.held[frame] > BORN || !row))
      pen.faded(memory.presence ** 2, () => drawMemory(memory, row));
  });
  drawRow(Math.max(count, 3), "A new one", neutral, scene.others);

  pen.text("The blend", 0, blendAt[1], { align: "left" });
  pen.segment(left, blendAt[1], right, blendAt[1], faint);
  if (Number.isNaN(output)) return;
  if (Math.abs(scene.bias[frame]) > 0.03) {
    pen.arrows([[unbiasedAt, blendAt]], { colour: neutral, width: 4 });
    pen.text("+ bias", (unbiasedAt[0] + blendAt[0]) / 2, blendAt[1] + 0.9 * em);
  }
  pen.dot(blendAt, 0.6 * em, { fill: model, stroke: theme.background, width: 2 });
  const rival = { decisive: scene.decisive, "two-rate": scene.twoRate }[choices.overlay];
  if (rival) pen.diamond([x(rival[frame]), blendAt[1]], 0.55 * em, { stroke: second, width: 2 });
}
