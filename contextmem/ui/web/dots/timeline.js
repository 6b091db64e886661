import { blockRuns, trialTicks } from "../player/pen.js";

const INSET = 8; // Half the scrubber's thumb, so that the two line up.

/** True blocks behind each scene's P(context just changed). Returns canvas x -> trial. */
export function drawTimeline(pen, { show, trial, choices }) {
  const { em, theme } = pen;
  const { model, second, contexts } = show.palette;
  const last = show.scenes[0].trials.at(-1) ?? 0;
  const left = 1.2 * em + INSET;
  const width = pen.width - left - INSET - 0.6 * em;
  const step = width / Math.max(last - 1, 1);
  const x = (at) => left + Math.max(-INSET, Math.min((at - 1) * step, width + INSET));
  const lane = (pen.height - 1.4 * em) / show.scenes.length;

  show.scenes.forEach((scene, row) => {
    const [top, height] = [row * lane + 2, lane - 4];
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
      const style = { fill: row ? second : model, alpha: at <= trial ? 1 : 0.2 };
      if (rise > 0.2) pen.rect(x(at) - bar / 2, top + height - rise, bar, rise, style);
    }
    pen.line(
      [
        [x(0), top + height],
        [x(last + 1), top + height],
      ],
      { stroke: theme.text, alpha: 0.3 },
    );
    if (show.scenes.length > 1) pen.text("AB"[row], 0.5 * em, top + height / 2);
    else {
      pen.text(1, 0.5 * em, top + 0.4 * em);
      pen.text(0, 0.5 * em, top + height - 0.3 * em);
    }
  });
  for (const tick of trialTicks(last, width / (5 * em)))
    pen.text(tick, x(tick), pen.height - 0.6 * em);
  if (trial)
    pen.line(
      [
        [x(trial), 0],
        [x(trial), pen.height - 1.4 * em],
      ],
      { stroke: theme.text, width: 1.5 },
    );
  return (at) => 1 + (at - left) / step;
}
