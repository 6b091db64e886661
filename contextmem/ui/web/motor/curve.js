import { signed, trialTicks } from "../player/pen.js";
import { BORN, band, linear, reachOf, stretches, trace } from "./scales.js";

const WILD = 4; // A reach beyond this is a mark on the edge, or it would flatten the curve.
const INSET = 8; // Half the scrubber's thumb, so that the two line up.

/** The schedule and the learning curve, over a strip of the contexts' weights. Returns x -> trial. */
export function drawCurve(pen, scene, { frame, movie, choices }) {
  const { em, theme } = pen;
  const { contexts, model, neutral, people, second } = movie.palette;
  const count = movie.trials.length;
  const left = 1.2 * em + INSET;
  const right = pen.width - INSET - 0.6 * em;
  const x = linear(0, Math.max(count - 1, 1), left, right);
  const strip = Math.min(2.2 * em, 0.14 * pen.height);
  const floor = pen.height - 1.4 * em - strip - 4;
  const furthest = (scene.reaches ?? []).reduce((most, at) => Math.max(most, Math.abs(at) || 0), 0);
  const reach = Math.max(reachOf(scene), Math.min(1.03 * furthest, WILD));
  const y = linear(-reach, reach, floor, 0);
  const { perturbations, rests, output, outputSd } = scene;

  const kinds = { Channel: (at) => Number.isNaN(perturbations[at]) && !rests[at] };
  kinds.Rest = (at) => rests[at];
  for (const [name, test] of Object.entries(kinds)) {
    for (const [first, last] of stretches(count, test)) {
      const width = x(last + 0.5) - x(first - 0.5);
      const alpha = name === "Rest" ? 0.25 : 0.12;
      pen.rect(x(first - 0.5), 0, width, floor, { fill: neutral, alpha });
      if (width > 4 * em) pen.text(name, x((first + last) / 2), 0.8 * em);
    }
  }
  pen.segment(left, y(0), right, y(0), { stroke: theme.text, alpha: 0.2 });
  for (const level of [-1, 0, 1]) pen.text(signed(level), 1.1 * em, y(level), { align: "right" });

  pen.text("Adaptation", pen.width - 0.5 * em, floor / 2, { turned: true });

  pen.clipped(0, 0, pen.width, floor, () => {
    const isBusy = count > 3 * pen.width || count > 1200;
    trace(pen, perturbations, x, y, { stroke: neutral, width: isBusy ? 0.4 : 1.5 });
    scene.memories.forEach(({ state, held, presence }, row) => {
      if (!presence) return;
      const born = state.map((value, at) => (held[at] > BORN ? value : Number.NaN));
      const style = { stroke: contexts[row], width: isBusy ? 0.8 : 1.3, alpha: presence };
      trace(pen, born, x, y, style, frame + 1);
    });
    const edges = [-1, 1].map((sign) => output.map((mean, at) => mean + sign * outputSd[at]));
    band(pen, ...edges, x, y, { fill: model, alpha: 0.15 });
    for (const [at, value] of scene.reaches?.entries() ?? []) {
      if (Math.abs(value) <= reach) pen.rect(x(at) - 1.5, y(value) - 1.5, 3, 3, { fill: people });
      else if (value) pen.text(value > 0 ? "↑" : "↓", x(at), value > 0 ? em / 2 : floor - em / 2);
    }
    const width = isBusy ? 1 : 2.6;
    trace(pen, output, x, y, { stroke: model, width, alpha: 0.3 });
    trace(pen, output, x, y, { stroke: model, width }, frame + 1);
    const rival = { decisive: scene.decisive, "two-rate": scene.twoRate }[choices.overlay];
    if (rival) trace(pen, rival, x, y, { stroke: second, width: 0.8 * width, dash: [5, 3] });
  });

  drawWeights(pen, scene, x, linear(0, 1, floor + 4, floor + 4 + strip), movie.palette);
  for (const [place, number] of trialTicks(movie.trials, (right - left) / (5 * em)))
    pen.text(number, x(place - 1), pen.height - 0.6 * em);
  pen.segment(x(frame), 0, x(frame), floor + 4 + strip, { stroke: theme.text, width: 1.5 });
  if (!Number.isNaN(output[frame]))
    pen.dot([x(frame), y(output[frame])], 4.5, { fill: model, stroke: theme.background });
  return (at) => Math.round(linear(left, right, 1, count)(at));
}

function drawWeights(pen, { memories, others }, x, y, { contexts, neutral }) {
  let above = new Float32Array(others.expected.length);
  [...memories, others].forEach(({ expected, presence }, row) => {
    if (presence === 0) return;
    const below = above.map((share, at) => share + expected[at]);
    const fill = row < memories.length ? contexts[row] : neutral;
    band(pen, above, below, x, y, { fill, alpha: 0.85 });
    above = below;
  });
}
