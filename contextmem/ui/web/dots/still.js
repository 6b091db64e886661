import { blend } from "../player/blend.js";

/** One frame of a result, which is what the panels draw. */
export function still(result, frame) {
  if (!result.similarity) return result;
  const { first, count, here, usual, cloudUnit, ellipses, colours, bands, densities, ...rest } =
    result;
  const row = (array) => {
    const size = array.length / count;
    return array.subarray((frame - first) * size, (frame - first + 1) * size);
  };
  return {
    ...rest,
    similarity: result.similarity[frame - first],
    agreement: result.agreement[frame - first],
    why: row(result.why),
    colourings: [{ colours: row(colours), weight: 1 }],
    ...(bands
      ? {
          bandings: [{ bands: row(bands), colours: row(colours), weight: 1 }],
          densities: row(densities),
        }
      : {
          ellipse: row(ellipses),
          clouds: [{ here: row(here), usual: row(usual), unit: cloudUnit, weight: 1 }],
        }),
  };
}

/** Halfway between two colours or two predictions is neither, so these fade through each other. */
const overlay = (layers) => layers.map(([[own], weight]) => ({ ...own, weight }));

export const rules = {
  colourings: overlay,
  bandings: overlay,
  clouds: overlay,
  // An ellipse is the same after half a turn, so each takes the shorter way round.
  ellipse(layers) {
    const lead = layers[0][0][4];
    const turned = (angle) => angle - Math.PI * Math.round((angle - lead) / Math.PI);
    return blend(layers.map(([each, weight]) => [each.with(4, turned(each[4])), weight]));
  },
};
