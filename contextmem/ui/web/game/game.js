import { element } from "../dom.js";
import { Trials } from "./trials.js";

const STORAGE_KEY = "contextmem-game";

/** The game around the trials. Every answer is saved in the browser, so a reload loses nothing. */
class Game {
  root = element("div", { class: "cm-game" });

  constructor(setup) {
    this.setup = setup;
    this.record = this.load();
    this.showMenu();
  }

  get finished() {
    return Boolean(this.record) && this.record.answers.length >= this.record.steps.length;
  }

  load() {
    try {
      const record = JSON.parse(localStorage.getItem(STORAGE_KEY));
      return Array.isArray(record.steps) && Array.isArray(record.answers) ? record : null;
    } catch {
      return null; // Nothing saved, or storage is blocked.
    }
  }

  save() {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.record));
    } catch {
      this.unsaved = true;
    }
  }

  /** Keep offering a finished game until the server shows that it has it. */
  deliver() {
    const wanted = this.finished ? this.record.id : null;
    if (wanted === (this.setup.received ?? null) || !this.root.isConnected || this.retry) return;
    this.send("record", { ...(this.finished && this.record), sent: Date.now() });
    this.retry = setTimeout(() => {
      this.retry = null;
      this.deliver();
    }, 2000);
  }

  start(length) {
    const id = [...crypto.getRandomValues(new Uint8Array(3))]
      .map((byte) => byte.toString(16).padStart(2, "0"))
      .join("");
    this.record = { format: this.setup.format, id, steps: this.setup.plans[length], answers: [] };
    this.save();
    this.play();
  }

  discard(question) {
    if (!confirm(question)) return;
    this.record = null;
    this.save();
    this.showMenu();
    this.deliver();
  }

  async play() {
    const { steps, answers } = this.record;
    const trials = new Trials(this.setup.board);
    const practice = steps.filter((step) => step.practice).length;
    const status = element("div", { class: "cm-status" });
    while (!this.finished) {
      const step = steps[answers.length];
      if (answers.length === practice)
        await this.pause("That was the practice.", "Start the real game");
      if (!trials.garden.isConnected)
        this.root.replaceChildren(trials.prompt, trials.garden, trials.choices, status);
      const count = step.practice ? "Practice" : `Mole ${step.trial} of ${steps.at(-1).trial}`;
      status.textContent =
        count + (this.unsaved ? " · This browser is not saving the game: do not reload." : "");
      const answer = await trials.run(step);
      if (!this.root.isConnected) return;
      answers.push(answer);
      this.save();
    }
    this.showMenu();
    this.deliver();
  }

  pause(words, label) {
    return new Promise((resolve) => this.screen(words, [], [label, resolve]));
  }

  showMenu() {
    const { record } = this;
    if (this.finished) {
      const again = () =>
        this.discard("Start again? Download this game first if you want to keep it.");
      const bar = element(
        "div",
        { class: "cm-done" },
        element("h2", {}, "The reveal"),
        element("button", { onclick: again }, "Play again"),
      );
      this.root.replaceChildren(bar);
    } else if (record) {
      const restart = () => this.discard("Throw this game away?");
      const { trial, practice } = record.steps[record.answers.length];
      const progress = practice
        ? "You are in the practice."
        : `You are at mole ${trial} of ${record.steps.at(-1).trial}.`;
      this.screen(
        "Your game is saved",
        [progress],
        ["Continue", () => this.play()],
        ["Start over", restart],
      );
    } else {
      const rules = [
        "A mole shows in the garden for one second.",
        "A checkerboard hides it. Then a ✕ marks one square: was it black (B) or white (W)?",
        "Click where the mole was. Now and then, predict where one will be.",
      ];
      const lengths = [
        ["Classroom game · 3 minutes", "short"],
        ["Full experiment · 200 moles", "full"],
      ];
      this.screen(
        "Catch the mole",
        rules,
        ...lengths.map(([label, length]) => [label, () => this.start(length)]),
      );
      const practice =
        "Three practice moles come first. No name is asked, and nothing is written to the server's disk.";
      this.root.append(element("p", { class: "cm-status" }, practice));
    }
  }

  screen(title, lines, ...actions) {
    const buttons = actions.map(([label, onclick]) => element("button", { onclick }, label));
    this.root.replaceChildren(
      element(
        "div",
        { class: "cm-garden cm-emblem" },
        element("div", { class: "cm-mole", style: "left: 66%; top: 36%" }),
      ),
      element("h2", {}, title),
      element(
        lines.length > 1 ? "ol" : "div",
        {},
        ...lines.map((line) => element(lines.length > 1 ? "li" : "p", {}, line)),
      ),
      element("div", { class: "cm-choices cm-actions" }, ...buttons),
    );
    buttons[0].focus();
  }
}

export default function render({ parentElement, data, setStateValue }) {
  parentElement.game ??= new Game(data);
  const { game } = parentElement;
  if (!game.root.isConnected) parentElement.append(game.root);
  Object.assign(game, { setup: data, send: setStateValue });
  game.deliver();
}
