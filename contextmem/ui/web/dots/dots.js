import { playerOf } from "../player/player.js";
import { DotStage } from "./stage.js";

/** Add each frame's changes to the frame before, and return one triangle a frame. */
function toFrames({ gaps, amounts }, count) {
  const cells = new Int8Array(((count + 1) * count * (count - 1)) / 6);
  const frames = [];
  for (let frame = 0, end = 0, change = 0, cell = gaps[0]; frame < count; frame++) {
    const triangle = cells.subarray(end, end + (frame * (frame + 1)) / 2);
    end += triangle.length;
    triangle.set(frames.at(-1) ?? []);
    for (; change < gaps.length && cell < end; cell += gaps[++change] ?? 0)
      cells[cell] += amounts[change];
    frames.push(triangle);
  }
  return frames;
}

export default playerOf({
  Stage: DotStage,
  choices: { matrix: "similarity", colour: "context" },
  prepare(show) {
    const count = show.trials.length;
    for (const scene of show.scenes) scene.similarity &&= toFrames(scene.similarity, count);
    show.difference &&= toFrames(show.difference, count);
  },
});
