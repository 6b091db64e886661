import { element, setText } from "../dom.js";

/** The parts that any drawing is built from. A drawing extends this, and adds them to the root. */
export class Stage {
  constructor(player) {
    this.player = player;
  }

  toggle(choice, options) {
    const { player } = this;
    const buttons = Object.entries(options).map(([value, label]) => {
      const button = element("button", { onclick: () => player.choose(choice, value) }, label);
      player.refreshers.push(({ choices }) => (button.ariaPressed = choices[choice] === value));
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
        handle(panel.locate(event.clientX - left, event.clientY - top), event);
      });
    }
    this.player.panels.push(panel);
    return element("div", { class: "cm-panel" }, panel.canvas);
  }

  live(words) {
    const node = document.createTextNode("");
    this.player.refreshers.push((view) => setText(node, words(view)));
    return node;
  }

  key(colour, mark) {
    const span = element("b", { class: "cm-key" }, mark);
    span.style.color = this.player.show.palette[colour] ?? "inherit";
    return span;
  }

  area(name, ...children) {
    return element(
      "div",
      { class: `cm-area cm-${name}`, style: `grid-area: ${name}` },
      ...children,
    );
  }

  title(...words) {
    return element("div", { class: "cm-title" }, ...words);
  }

  caption(...words) {
    return element("div", { class: "cm-caption" }, ...words);
  }
}
