import { element, setText } from "../dom.js";
import { unpack } from "./payload.js";
import { Pen } from "./pen.js";
import { Playhead } from "./playhead.js";

/** Draws whatever frame the playhead is on. All the numbers come from Python. */
class Player {
  root = element("div", { class: "cm-player", tabindex: 0, "aria-label": "Player" });
  tooltip = element("div", { class: "cm-control cm-tooltip", hidden: "" });
  playhead = new Playhead(() => this.drawSoon());
  panels = [];
  refreshers = [];
  loads = 0;

  constructor(drawing) {
    this.drawing = drawing;
    this.choices = { ...drawing.choices };
    new ResizeObserver(() => this.drawSoon()).observe(this.root);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.drawSoon());
    const onKey = (event) => {
      if (!this.root.isConnected) return document.removeEventListener("keydown", onKey);
      // A control keeps the keys that it uses. Sliders have no use for the space bar.
      const control = event.target.closest("input, select, textarea, button, a, summary, [role]");
      const inside = this.root.contains(control);
      const free =
        event.key === " "
          ? control?.matches("[type=range], [role=slider]")
          : inside && !control.matches("select");
      const ours = !control || free;
      const plain = !(event.altKey || event.ctrlKey || event.metaKey);
      if (ours && plain && this.playhead.press(event)) event.preventDefault();
    };
    document.addEventListener("keydown", onKey);
  }

  async load(bytes) {
    const load = ++this.loads;
    const show = await unpack(bytes);
    if (load !== this.loads) return;
    this.drawing.prepare(show);
    this.show = show;
    if (!this.panels.length) {
      this.root.classList.add(`cm-${show.layout}`);
      new this.drawing.Stage(this);
      this.root.append(this.tooltip);
    }
    this.playhead.load(show.trials);
    this.draw();
    this.root.dataset.settings = show.scenes
      .map((scene) => `${scene.name}: ${scene.settings}`)
      .join(" | ");
  }

  get view() {
    const { frame, trial } = this.playhead;
    const hover =
      this.hover && Math.max(this.hover.row, this.hover.column) <= frame ? this.hover : null;
    return { show: this.show, choices: this.choices, frame, trial, hover };
  }

  choose(choice, value) {
    this.choices[choice] = value;
    this.drawSoon();
  }

  point(cell, event, describe) {
    this.hover = cell && { ...cell, describe };
    if (cell) {
      const { left, top, width } = this.root.getBoundingClientRect();
      const x = Math.max(0, Math.min(event.clientX - left + 14, width - this.tooltip.offsetWidth));
      Object.assign(this.tooltip.style, { left: `${x}px`, top: `${event.clientY - top + 16}px` });
    }
    this.drawSoon();
  }

  drawSoon() {
    this.request ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    if (!this.show || !this.root.isConnected) return;
    const { view } = this;
    for (const refresh of this.refreshers) refresh(view);
    this.tooltip.hidden = !view.hover;
    if (view.hover) setText(this.tooltip, view.hover.describe(view));
    const style = getComputedStyle(this.root);
    this.theme = {
      text: style.getPropertyValue("--st-text-color"),
      background: style.getPropertyValue("--st-background-color"),
      font: style.fontFamily,
      size: 0.88 * parseFloat(style.fontSize),
    };
    for (const panel of this.panels)
      panel.size = [panel.canvas.clientWidth, panel.canvas.clientHeight];
    for (const panel of this.panels) {
      const { canvas } = panel;
      const [width, height] = panel.size.map((size) => Math.round(size * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      const context = canvas.getContext("2d");
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      context.clearRect(0, 0, width, height);
      this.drawPanel(panel, context);
    }
    this.root.dataset.trial = view.trial;
  }

  drawPanel(panel, context) {
    panel.locate = panel.draw(new Pen(context, ...panel.size, this.theme), this.view);
  }
}

/** A Streamlit component that plays `drawing`. It is called again on every change of data. */
export function playerOf(drawing) {
  return ({ parentElement, data, setStateValue }) => {
    parentElement.player ??= new Player(drawing);
    const { player } = parentElement;
    if (!player.root.isConnected) parentElement.append(player.root);
    player.send = setStateValue;
    player.load(data);
  };
}
