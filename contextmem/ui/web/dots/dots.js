import { playerOf } from "../player/player.js";
import { DotStage } from "./stage.js";
import { rules, still } from "./still.js";

export const drawing = {
  name: "dots",
  Stage: DotStage,
  choices: { panel: "similarity", colour: "context", horizon: "5" },
  asksByFrame: true,
  prepare(result) {
    if (result.similarity) result.similarity = toTriangles(result);
  },
  still,
  rules,
};

export default playerOf(drawing);

/** Add each frame's changes to the frame before, and return one triangle of cells a frame. */
function toTriangles({ similarity: { gaps, amounts }, first, count }) {
  const triangles = [];
  let start = 0;
  let change = 0;
  let cell = gaps[0];
  for (let frame = first; frame < first + count; frame++) {
    const triangle = new Int8Array((frame * (frame + 1)) / 2);
    triangle.set(triangles.at(-1) ?? []);
    for (; change < gaps.length && cell < start + triangle.length; cell += gaps[++change] ?? 0)
      triangle[cell - start] += amounts[change];
    start += triangle.length;
    triangles.push(triangle);
  }
  return triangles;
}
