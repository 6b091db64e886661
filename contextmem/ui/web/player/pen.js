/** Drawing on a canvas, in CSS pixels and in the page's colours. */
export class Pen {
  constructor(context, width, height, theme) {
    Object.assign(this, { context, width, height, theme, em: theme.size });
  }

  paint({ fill, stroke, width = 1, alpha = 1, dash = [] }) {
    const { context } = this;
    context.globalAlpha = alpha;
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

  arrow([x0, y0], [x1, y1], { colour, width, alpha = 1 }) {
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (!(length > 0.5)) return;
    const head = Math.min(2.4 * width + 3, length) / length;
    const [dx, dy] = [(x1 - x0) * head, (y1 - y0) * head];
    const [x, y] = [x1 - dx, y1 - dy];
    this.line(
      [
        [x0, y0],
        [x, y],
      ],
      { stroke: colour, width, alpha },
    );
    this.line(
      [
        [x1, y1],
        [x - dy / 2, y + dx / 2],
        [x + dy / 2, y - dx / 2],
      ],
      { fill: colour, alpha },
    );
  }

  text(words, x, y, { align = "center", turned = false, colour = this.theme.text } = {}) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    if (turned) context.rotate(-Math.PI / 2);
    context.font = `${this.em}px ${this.theme.font}`;
    Object.assign(context, { textAlign: align, textBaseline: "middle", fillStyle: colour });
    context.globalAlpha = 0.8;
    context.fillText(words, 0, 0);
    context.restore();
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

/** Round trial numbers to label an axis with. */
export function trialTicks(last, most) {
  const gap = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].find((gap) => last / gap <= most);
  const ticks = last ? [1] : [];
  for (let trial = Math.max(gap, 2); trial <= last; trial += gap) ticks.push(trial);
  return ticks;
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
