/** Drawing on a canvas, in CSS pixels and in the page's colours. */
export class Pen {
  constructor(context, width, height, theme) {
    Object.assign(this, { context, width, height, theme, em: theme.size, opacity: 1 });
  }

  paint({ fill, stroke, width = 1, alpha = 1, dash = [] }) {
    const { context } = this;
    context.globalAlpha = alpha * this.opacity;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
      context.setLineDash(dash);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  line(points, style) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    this.paint(style);
  }

  rect(x, y, width, height, style) {
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.paint(style);
  }

  ellipse([x, y], long, short, angle, style) {
    this.context.beginPath();
    this.context.ellipse(x, y, long, short, angle, 0, 2 * Math.PI);
    this.paint(style);
  }

  dot(at, radius, style) {
    this.ellipse(at, radius, radius, 0, style);
  }

  segment(x0, y0, x1, y1, style) {
    this.context.beginPath();
    this.context.moveTo(x0, y0);
    this.context.lineTo(x1, y1);
    this.paint(style);
  }

  diamond([x, y], reach, style) {
    const turns = [0, 1, 2, 3, 4].map((quarter) => (quarter * Math.PI) / 2);
    this.line(
      turns.map((turn) => [x + reach * Math.cos(turn), y + reach * Math.sin(turn)]),
      style,
    );
  }

  /** Arrows, each [from, to]. One with no length, or no end, is left out. */
  arrows(arrows, { colour, width, alpha = 1 }) {
    const { context } = this;
    for (const [[x0, y0], [x1, y1]] of arrows) {
      const length = Math.hypot(x1 - x0, y1 - y0);
      if (!(length > 0.5)) continue;
      // One outline for shaft and head: filling is far cheaper than stroking.
      const head = Math.min(2.4 * width + 2.5, length);
      const [alongX, alongY] = [x1 - x0, y1 - y0].map((part) => part / length);
      const corner = (along, across) =>
        context.lineTo(
          x0 + along * alongX - across * alongY,
          y0 + along * alongY + across * alongX,
        );
      context.beginPath();
      corner(0, width / 2);
      corner(length - head, width / 2);
      corner(length - head, head / 2);
      corner(length, 0);
      corner(length - head, -head / 2);
      corner(length - head, -width / 2);
      corner(0, -width / 2);
      this.paint({ fill: colour, alpha });
    }
  }

  text(words, x, y, { align = "center", turned = false, colour = this.theme.text } = {}) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    if (turned) context.rotate(-Math.PI / 2);
    context.font = `${this.em}px ${this.theme.font}`;
    Object.assign(context, { textAlign: align, textBaseline: "middle", fillStyle: colour });
    context.globalAlpha = 0.8 * this.opacity;
    context.fillText(words, 0, 0);
    context.restore();
  }

  faded(opacity, draw) {
    this.opacity = opacity;
    draw();
    this.opacity = 1;
  }

  clipped(x, y, width, height, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    draw();
    this.context.restore();
  }
}

export function themeOf(node) {
  const style = getComputedStyle(node);
  return {
    text: style.getPropertyValue("--st-text-color"),
    background: style.getPropertyValue("--st-background-color"),
    font: style.fontFamily,
    size: 0.88 * parseFloat(style.fontSize),
  };
}

/** On a cleared canvas, with as many pixels as the screen has there. */
export function penFor(canvas, theme, size = [canvas.clientWidth, canvas.clientHeight]) {
  const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, ...size);
  return new Pen(context, ...size, theme);
}

/** A number with a true minus sign, which a zero never has. */
export function signed(number, digits = 0) {
  if (!Number.isFinite(number)) return "–";
  const text = Math.abs(number).toFixed(digits);
  return number < 0 && Number(text) ? `−${text}` : text;
}

/** Which of the trials' `numbers` to label an axis with, as [place from 1, number]. */
export function trialTicks(numbers, most) {
  const room = numbers.length / most;
  const step = (numbers.at(-1) - numbers[0] + 1) / most;
  const decade = 10 ** Math.floor(Math.log10(Math.max(step, 1)));
  const gap = decade * [1, 2, 5, 10].find((factor) => factor * decade >= step);
  const ticks = [];
  numbers.forEach((number, index) => {
    const isRound = Math.floor(number / gap) > Math.floor(numbers[index - 1] / gap);
    if (!index || (isRound && index + 1 - ticks.at(-1)[0] >= 0.7 * room))
      ticks.push([index + 1, number]);
  });
  return ticks;
}

/** The red, green and blue of a colour written as #rrggbb. */
export function channelsOf(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}
