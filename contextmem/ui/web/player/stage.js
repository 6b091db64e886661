import { element, setText } from "../dom.js";
import { Pen, penFor, themeOf } from "./pen.js";
import { buildTransport, pictureButton } from "./transport.js";

/** The parts that any drawing is built from. A drawing extends this, and adds them to `root`. */
export class Stage {
  root = element("div", { class: "cm-stage" });
  panels = [];
  refreshers = [];

  constructor(player) {
    this.player = player;
    this.root.classList.add(`cm-${player.movie.layout}`);
  }

  refresh(view) {
    for (const refresh of this.refreshers) refresh(view);
  }

  /** Bring the words up to date, and measure the panels that they leave room for. */
  layOut(view) {
    this.refresh(view);
    this.theme = themeOf(this.root);
    for (const panel of this.panels)
      panel.size = [panel.canvas.clientWidth, panel.canvas.clientHeight];
    return this.panels.filter((panel) => panel.size[0]);
  }

  draw(view) {
    for (const panel of this.layOut(view))
      panel.locate = panel.draw(penFor(panel.canvas, this.theme, panel.size), view);
  }

  drawPanel(panel, context, view) {
    panel.locate = panel.draw(new Pen(context, ...panel.size, this.theme), view);
  }

  /** The buttons and the scrubber, over a panel whose `draw` returns a function from x to trial. */
  transport(draw, ...caption) {
    const { playhead } = this.player;
    const { buttons, scrubber, refresh } = buildTransport(this.player);
    this.refreshers.push(refresh);
    const scrub = (trial, event) => event.buttons === 1 && playhead.seekTrial(trial);
    const timeline = this.canvas("Timeline", draw, { pointerdown: scrub, pointermove: scrub });
    const track = [scrubber, timeline, this.caption(...caption)];
    return this.area("transport", buttons, element("div", { class: "cm-track" }, ...track));
  }

  /** For a drawing with no transport, which has this button otherwise. */
  saveButton() {
    return pictureButton(this.player);
  }

  toggle(choice, options) {
    const buttons = Object.entries(options).map(([value, label]) => {
      const button = element("button", { onclick: () => this.player.choose(choice, value) }, label);
      this.refreshers.push(({ choices }) => {
        const pressed = String(choices[choice] === value);
        if (button.ariaPressed !== pressed) button.setAttribute("aria-pressed", pressed);
      });
      return button;
    });
    return element("div", { class: "cm-toggle" }, ...buttons);
  }

  /** A panel. `draw` may return a function that turns a pointer's place into what `events` take. */
  canvas(label, draw, events = {}) {
    const panel = { draw, canvas: element("canvas", { role: "img", "aria-label": label }) };
    for (const [type, handle] of Object.entries(events)) {
      panel.canvas.addEventListener(type, (event) => {
        const { left, top } = panel.canvas.getBoundingClientRect();
        handle(panel.locate?.(event.clientX - left, event.clientY - top), event);
      });
    }
    this.panels.push(panel);
    return element("div", { class: "cm-panel" }, panel.canvas);
  }

  /** A scene's name and settings, then its `figures`: { name, label, title, value(view) }. */
  heading(area, index, prefix, figures) {
    const name = this.live(({ scenes }) => prefix + scenes[index].name);
    const settings = this.live(({ scenes }) => scenes[index].settings ?? "");
    const words = [element("b", {}, name), element("span", {}, settings)];
    const numbers = figures.map(({ name, label, title, value }) =>
      element(
        "div",
        { class: `cm-figure cm-${name}`, title },
        element("b", {}, this.live(value)),
        element("span", {}, label),
      ),
    );
    const heading = this.area(area, element("div", { class: "cm-name" }, ...words), ...numbers);
    heading.classList.add("cm-heading");
    return heading;
  }

  live(words) {
    const node = document.createTextNode("");
    this.refreshers.push((view) => setText(node, words(view)));
    return node;
  }

  /** Keep a data attribute of the root, by which the styles can rearrange the areas. */
  flag(name, value) {
    this.refreshers.push((view) => {
      if (this.root.dataset[name] !== String(value(view))) this.root.dataset[name] = value(view);
    });
  }

  key(colour, mark) {
    const span = element("b", { class: "cm-key" }, mark);
    span.style.color = this.player.movie.palette[colour] ?? "inherit";
    return span;
  }

  area(name, ...children) {
    const attributes = { class: `cm-area cm-${name}`, style: `grid-area: ${name}` };
    return element("div", attributes, ...children);
  }

  row(...children) {
    return element("div", { class: "cm-row" }, ...children);
  }

  title(...words) {
    return element("div", { class: "cm-title" }, ...words);
  }

  caption(...words) {
    return element("div", { class: "cm-caption" }, ...words);
  }
}
