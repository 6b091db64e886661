import { element, setText } from "../dom.js";
import { drawPlane } from "../dots/plane.js";
import { outboxOf } from "../outbox.js";
import { penFor, themeOf } from "../player/pen.js";

const TURN_MS = 250;

/** The plane and, for a class, a duel: one player's mole beside the model's, and which is which. */
class Moles {
  plane = element("canvas", {
    role: "img",
    "aria-label": "The plane of α and ρ",
    onclick: ({ offsetX, offsetY }) => this.chooseNear(this.locate(offsetX, offsetY)),
  });
  gardens = element("canvas", { role: "img", "aria-label": "Two moles" });
  question = element("div", { role: "status" });
  menu = element("select", {
    "aria-label": "Player",
    onchange: () => this.outbox.send(Number(this.menu.value)),
  });
  buttons = [
    element("button", { onclick: () => this.replay() }, "Play again"),
    element("button", { onclick: () => this.tell() }, "Show which is which"),
  ];
  duel = element(
    "div",
    { class: "cm-duel" },
    this.menu,
    this.question,
    this.gardens,
    element("div", {}, ...this.buttons),
  );
  root = element("div", { class: "cm-moles" }, this.plane, this.duel);

  constructor() {
    new ResizeObserver(() => this.draw()).observe(this.root);
  }

  update(data, outbox) {
    const isNew = JSON.stringify(data.duel) !== JSON.stringify(this.data?.duel);
    Object.assign(this, { data, outbox });
    const { players } = data;
    this.root.dataset.class = Boolean(players);
    this.duel.hidden = !players;
    const numbers = (players ?? []).map(({ number }) => number);
    if (numbers.join() !== this.listed) {
      const option = (value, label) => element("option", { value }, label);
      this.menu.replaceChildren(
        option(0, "Choose a player"),
        ...numbers.map((number) => option(number, `Player ${number}`)),
      );
      this.listed = numbers.join();
    }
    if (!outbox.waiting) this.menu.value = data.duel?.number ?? 0;
    if (isNew) {
      this.isTold = false;
      this.side = Math.round(Math.random()); // The player's.
      this.replay();
    } else this.draw();
  }

  chooseNear([across, up]) {
    const gap = ({ at }) => Math.hypot(at[0] - across, at[1] - up);
    const [nearest] = (this.data.players ?? []).toSorted((a, b) => gap(a) - gap(b));
    if (nearest && gap(nearest) < 0.1) this.outbox.send(nearest.number);
  }

  replay() {
    this.startedAt = performance.now();
    this.draw();
  }

  tell() {
    this.isTold = true;
    this.draw();
  }

  draw() {
    cancelAnimationFrame(this.request);
    if (!this.root.isConnected) return;
    const { plane, patches, palette, players = [], duel } = this.data;
    const theme = themeOf(this.root);
    const points = players.map((each) => ({ ...each, isChosen: each.number === duel?.number }));
    this.locate = drawPlane(penFor(this.plane, theme), plane, { patches, points, palette });
    for (const button of this.buttons) button.disabled = !duel;
    setText(
      this.question,
      duel
        ? `One is Player ${duel.number}, and the other is simulated at their α and ρ. Which is which?`
        : "Each dot is a player, hollow if their ρ cannot be told. Choose one to see their mole beside the model's.",
    );
    this.drawGardens(theme);
  }

  drawGardens(theme) {
    const { duel, palette } = this.data;
    const pen = penFor(this.gardens, theme);
    const radius = Math.max(pen.width / 4 - 4, 0);
    const turn = Math.floor((performance.now() - this.startedAt) / TURN_MS) + 1;
    for (const side of [0, 1]) {
      const centre = [((2 * side + 1) * pen.width) / 4, radius + 2];
      pen.dot(centre, radius, { fill: "#4a9a3a", alpha: 0.2 });
      if (!duel) continue;
      const isPlayer = side === this.side;
      const told = isPlayer ? palette.people : palette.model;
      const dots = (isPlayer ? duel.theirs : duel.models).slice(0, turn);
      dots.forEach(([x, y], order) => {
        const isLatest = order === turn - 1;
        const style = { fill: this.isTold ? told : theme.text, alpha: isLatest ? 1 : 0.4 };
        pen.dot(
          [centre[0] + x * radius, centre[1] - y * radius],
          radius / (isLatest ? 13 : 35),
          style,
        );
      });
      const name = isPlayer ? `Player ${duel.number}` : "The model (simulated)";
      pen.text(this.isTold ? name : "AB"[side], centre[0], 2 * radius + 1.1 * pen.em);
    }
    if (turn <= duel?.theirs.length)
      this.request = requestAnimationFrame(() => this.drawGardens(theme));
  }
}

export default function render(component) {
  const { parentElement, data } = component;
  parentElement.moles ??= new Moles();
  const { moles } = parentElement;
  if (!moles.root.isConnected) parentElement.append(moles.root);
  moles.update(data, outboxOf(component));
}
