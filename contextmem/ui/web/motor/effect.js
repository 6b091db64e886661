import { signed, trialTicks } from "../player/pen.js";
import { linear, trace } from "./scales.js";

const MANY = [4, 0, 2, 1, 5, 3]; // Context colours that stay apart when six curves lie close.

/** The phenomenon's own comparison, as curves or as bars. */
export function drawEffect(pen, { effect }, { movie, choices }) {
  const { em, theme } = pen;
  const { series, bars } = effect;
  const { model, neutral, contexts } = movie.palette;
  const colours = series.length > 2 ? MANY.map((at) => contexts[at]) : [model, neutral];
  const withRival = choices.overlay === "two-rate";
  const top = drawLegend(pen, series, colours) + 0.4 * em;
  const floor = pen.height - 2.7 * em;
  const left = 3.6 * em;
  const right = pen.width - 0.8 * em;

  // Whole steps, so that the axis seldom moves during a drag.
  const values = series.flatMap(({ coin, two_rate }) => [...coin, ...(two_rate ?? [])]);
  const known = values.filter(Number.isFinite);
  const highest = known.reduce((most, value) => Math.max(most, value), 0.01);
  const lowest = known.reduce((least, value) => Math.min(least, value + 0.02), 0);
  const step = 0.5 * Math.ceil((highest - lowest) / 2.5);
  const [low, high] = [step * Math.floor(lowest / step), step * Math.ceil(highest / step)];
  const y = linear(low, high, floor, top);
  for (let level = low; level <= high; level += high - low > step ? step : step / 5) {
    const isZero = Math.abs(level) < 1e-9;
    pen.segment(left, y(level), right, y(level), { stroke: theme.text, alpha: isZero ? 0.4 : 0.1 });
    pen.text(signed(level, 1), left - 0.4 * em, y(level), { align: "right" });
  }
  pen.text(effect.measure, 0.6 * em, (top + floor) / 2, { turned: true });
  pen.text(effect.axis, (left + right) / 2, floor + 2 * em);

  if (bars.length) {
    const x = linear(-0.5, bars.length - 0.5, left, right);
    for (const [at, name] of bars.entries()) pen.text(name, x(at), floor + 0.8 * em);
    drawBars(pen, series, colours, x, y, withRival && movie.palette.second);
    return;
  }
  const count = Math.max(...series.map(({ coin }) => coin.length));
  const x = linear(0, Math.max(count - 1, 1), left, right);
  const trials = Array.from({ length: count }, (_, at) => at + 1);
  for (const [place, number] of trialTicks(trials, (right - left) / (4.5 * em)))
    pen.text(number, x(place - 1), floor + 0.8 * em);
  series.forEach(({ coin, two_rate }, at) => {
    trace(pen, coin, x, y, { stroke: colours[at], width: 2.4 });
    if (withRival && two_rate && (at === 0 || at === series.length - 1))
      trace(pen, two_rate, x, y, { stroke: colours[at], width: 1.5, dash: [5, 3] });
  });
}

/** Returns its height. */
function drawLegend(pen, series, colours) {
  const { em } = pen;
  pen.context.font = `${em}px ${pen.theme.font}`;
  let [x, y] = [0, 0.6 * em];
  series.forEach(({ name }, at) => {
    const width = pen.context.measureText(name).width + 2 * em;
    if (x && x + width > pen.width + 0.8 * em) [x, y] = [0, y + 1.2 * em];
    pen.rect(x, y - 2, 0.9 * em, 4, { fill: colours[at] });
    pen.text(name, x + 1.2 * em, y, { align: "left" });
    x += width;
  });
  return y + 0.7 * em;
}

function drawBars(pen, series, colours, x, y, rivalColour) {
  const width = (0.7 * (x(1) - x(0))) / series.length;
  series.forEach(({ coin, two_rate, interval }, turn) => {
    coin.forEach((value, at) => {
      const middle = x(at) + width * ((series.length - 1) / 2 - turn);
      const reach = interval?.[at] ?? 0;
      pen.rect(middle - width / 2, y(0), width - 1, y(value) - y(0), { fill: colours[turn] });
      const whisker = { stroke: pen.theme.text, width: 1.5 };
      pen.segment(middle, y(value - reach), middle, y(value + reach), whisker);
      if (!rivalColour) return;
      const level = y(two_rate[at]);
      const style = { stroke: rivalColour, width: 2.5, dash: [5, 3] };
      pen.segment(middle - width / 2, level, middle + width / 2, level, style);
    });
  });
}
