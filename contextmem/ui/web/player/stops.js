import { around } from "./blend.js";

const MOST = 13;
const BEHIND = 2.5; // How much further away a stop counts if the finger is leaving it.

/** Values spread evenly along a slider, at which a model is run. */
export function evenStops({ about: { positions } }) {
  const last = positions.length - 1;
  const places = Array.from({ length: MOST }, (_, at) => Math.round((at * last) / (MOST - 1)));
  return [...new Set(places.map((place) => positions[place]))];
}

/** A slider's positions from the stop before this one to the stop after it. */
export function positionsNear({ about: { positions } }, stops, stop) {
  const at = stops.indexOf(stop);
  const [low, high] = [stops[at - 1] ?? stop, stops[at + 1] ?? stop];
  return positions.filter((value) => value >= low && value <= high);
}

/**
 * The stops nearest to where the sliders stand, nearest first, as { settings, weight, distance }.
 * Only those on either side have any weight. Each of `axes` is { name, slider, stops }.
 */
export function nearestStops(axes) {
  let corners = [{ settings: {}, weight: 1, distance: 0 }];
  for (const { name, slider, stops } of axes) {
    const places = stops.map((stop) => slider.placeOf(stop));
    const place = slider.placeOf(slider.value);
    const weights = new Map(around(places, place));
    corners = corners.flatMap(({ settings, weight, distance }) =>
      stops.map((stop, at) => {
        const gap = places[at] - place;
        const isBehind = gap * slider.direction < 0 && !weights.has(at);
        return {
          settings: { ...settings, [name]: stop },
          weight: weight * (weights.get(at) ?? 0),
          distance: distance + Math.abs(gap) * (isBehind ? BEHIND : 1),
        };
      }),
    );
  }
  return corners.sort((a, b) => b.weight - a.weight || a.distance - b.distance).slice(0, MOST);
}
