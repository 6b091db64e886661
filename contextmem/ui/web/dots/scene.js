import { blend } from "../player/blend.js";
import { channelsOf } from "../player/pen.js";

/** A dot's colour, or null if its true block is wanted and unknown. */
export function dotColour(scene, index, { movie, choices }) {
  const { contexts } = movie.palette;
  if (choices.colour === "block" && scene.blocks.some(Boolean))
    return scene.blocks[index] ? contexts[(scene.blocks[index] - 1) % contexts.length] : null;
  const shares = new Map();
  for (const { colours, weight } of scene.colourings)
    shares.set(contexts[colours[index]], (shares.get(contexts[colours[index]]) ?? 0) + weight);
  if (shares.size === 1) return shares.keys().next().value;
  // The change is kept short, since a mixed colour stands for no context.
  const layers = [...shares].map(([colour, share]) => [channelsOf(colour), share ** 6]);
  return `rgb(${blend(layers).map(Math.round)})`;
}

export function pointAt(points, index) {
  return [points[2 * index], points[2 * index + 1]];
}

/** How many dots have been seen in the frame on screen. */
export function seenIn({ movie, frame }) {
  return movie.rows[frame] ?? 0;
}

/** Runs of one true block, as { block, first, last } with trials from 1. */
export function blockRuns(blocks = []) {
  const runs = [];
  blocks.forEach((block, index) => {
    if (block === blocks[index - 1]) runs.at(-1).last = index + 1;
    else runs.push({ block, first: index + 1, last: index + 1 });
  });
  return runs.filter((run) => run.block > 0);
}
