import { trialTicks } from "../player/pen.js";
import { blockRuns, seenIn } from "./scene.js";

const INSET = 8; // Half the scrubber's thumb, so that the two line up.

/** True blocks behind each scene's P(context just changed). Returns canvas x -> trial. */
export function drawTimeline(pen, view) {
  const { movie, scenes, choices } = view;
  const seen = seenIn(view);
  const { em, theme } = pen;
  const { model, second, contexts } = movie.palette;
  const last = movie.numbers.length;
  const left = 1.2 * em + INSET;
  const width = pen.width - left - INSET - 0.6 * em;
  const step = width / Math.max(last - 1, 1);
  const x = (at) => left + Math.max(-INSET, Math.min((at - 1) * step, width + INSET));
  const lane = (pen.height - 1.4 * em) / scenes.length;

  scenes.forEach((scene, row) => {
    const top = row * lane + 2;
    const height = lane - 4;
    for (const [turn, { block, first, last }] of blockRuns(scene.blocks).entries()) {
      const style =
        choices.colour === "block"
          ? { fill: contexts[(block - 1) % contexts.length], alpha: 0.35 }
          : { fill: theme.text, alpha: turn % 2 ? 0.04 : 0.13 };
      pen.rect(x(first - 0.5), top, x(last + 0.5) - x(first - 0.5), height, style);
    }
    const bar = Math.max(1.5, Math.min(0.7 * step, 8));
    for (let at = 2; at <= last; at++) {
      const rise = scene.change[at - 1] * height;
      const style = { fill: row ? second : model, alpha: at <= seen ? 1 : 0.2 };
      if (rise > 0.2) pen.rect(x(at) - bar / 2, top + height - rise, bar, rise, style);
    }
    pen.segment(x(0), top + height, x(last + 1), top + height, { stroke: theme.text, alpha: 0.3 });
    if (scenes.length > 1) pen.text("AB"[row], 0.5 * em, top + height / 2);
    else {
      pen.text(1, 0.5 * em, top + 0.4 * em);
      pen.text(0, 0.5 * em, top + height - 0.3 * em);
    }
  });
  for (const [place, number] of trialTicks(movie.numbers, width / (5 * em)))
    pen.text(number, x(place), pen.height - 0.6 * em);
  if (seen)
    pen.segment(x(seen), 0, x(seen), pen.height - 1.4 * em, { stroke: theme.text, width: 1.5 });
  return (at) => movie.numbers[Math.min(Math.max(Math.round((at - left) / step), 0), last - 1)];
}
