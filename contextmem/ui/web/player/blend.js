/**
 * The weighted mean of some pictures, or of any one field of theirs. `layers` is a list of
 * [value, weight], the heaviest first. What is not a number comes from the heaviest, and `rules`
 * may give a field another way to blend.
 */
export function blend(layers, rules = {}) {
  const [[lead]] = layers;
  if (layers.every(([value]) => value === lead)) return lead;
  if (typeof lead === "number")
    return meanOf(layers.map(([value, weight]) => [[value], weight]))[0];
  if (ArrayBuffer.isView(lead)) return meanOf(layers);
  if (!lead || typeof lead !== "object") return lead;
  const blended = Array.isArray(lead) ? [] : {};
  for (const field of Object.keys(lead)) {
    // One run has no interval, for example, where many have.
    const theirs = layers
      .map(([value, weight]) => [value[field], weight])
      .filter(([value], at) => !at || (value ?? null) !== null);
    blended[field] = (rules[field] ?? blend)(theirs, rules);
  }
  return blended;
}

/** Where a layer has NaN, the others share its weight. */
function meanOf(layers) {
  const sums = new Float64Array(layers[0][0].length);
  const weights = new Float64Array(sums.length);
  for (const [values, weight] of layers) {
    for (let at = 0; at < sums.length; at++) {
      if (Number.isNaN(values[at])) continue;
      sums[at] += weight * values[at];
      weights[at] += weight;
    }
  }
  for (let at = 0; at < sums.length; at++) sums[at] /= weights[at];
  return sums;
}

/** The places in rising `values` on either side of `value`, each with its weight. One, if it is there. */
export function around(values, value) {
  const above = values.findIndex((each) => each >= value);
  if (above < 0) return [[values.length - 1, 1]];
  if (!above || values[above] === value) return [[above, 1]];
  const share = (value - values[above - 1]) / (values[above] - values[above - 1]);
  return [
    [above - 1, 1 - share],
    [above, share],
  ];
}

/** A result's fields that are plain functions of a slider, read from its tables at these settings. */
export function lookUp({ tables = {} }, settings) {
  const fields = Object.entries(tables).map(([field, { setting, values, rows }]) => {
    const size = rows.length / values.length;
    const row = (at) => rows.subarray(at * size, (at + 1) * size);
    return [field, blend(around(values, settings[setting]).map(([at, share]) => [row(at), share]))];
  });
  return Object.fromEntries(fields);
}
