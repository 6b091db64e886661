import { seenIn } from "./scene.js";

const COLUMNS = ["prior", "fit", "belief"];
const SIGNS = ["×", "="];

export function twoDigits(number) {
  if (Number.isNaN(number)) return "–";
  if (number < 0.0001) return number ? "≈0" : "0";
  return String(Number(number.toPrecision(number < 0.01 ? 1 : 2)));
}

/** Prior, fit and belief. A blend of fits would not multiply out, so the fit is read off the others. */
export function oddsIn({ why }) {
  return why.map((value, at) => (at >= 3 && at < 6 ? why[at + 3] / why[at - 3] : value));
}

/** For staying, returning and opening a new context: prior × fit = belief, as bars. */
export function drawWhy(pen, scene, view) {
  if (!seenIn(view)) return;
  const { em, theme } = pen;
  const { choices, palette } = view.movie;
  const odds = oddsIn(scene);
  const left = 3.3 * em;
  const gap = 0.8 * em;
  const width = (pen.width - left - 2 * gap) / 3;
  const top = 1.5 * em;
  const pitch = Math.min((pen.height - top) / 3, 5.2 * em);
  const tall = Math.max(pitch - 1.9 * em, 4);

  COLUMNS.forEach((name, column) => {
    const x = left + column * (width + gap);
    const values = [...odds.subarray(3 * column, 3 * column + 3)];
    const full = name === "fit" ? Math.max(...values.filter(Number.isFinite)) : 1;
    pen.text(name, x + width / 2, 0.6 * em);
    if (column) pen.text(SIGNS[column - 1], x - gap / 2, 0.6 * em);
    values.forEach((value, row) => {
      const y = top + row * pitch;
      const fill = name === "belief" ? palette.model : palette.neutral;
      pen.rect(x, y, width, tall, { fill: theme.text, alpha: 0.06 });
      pen.rect(x, y, (width * (value || 0)) / full, tall, { fill });
      pen.text(twoDigits(value), x + width / 2, y + tall + 0.75 * em);
      if (!column) pen.text(choices[row], 0, y + tall / 2, { align: "left" });
    });
  });
}
