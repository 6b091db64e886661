import { Courier } from "../courier.js";
import { element, saveFile } from "../dom.js";
import { isConnected, ST_CLOSE_DIALOG } from "../streamlit.js";
import { deliverAll, deliveries } from "./delivery.js";
import { isFinished, isSaving, keyFor, load, save, saves } from "./saved.js";
import { Trials } from "./trials.js";

const RULES = [
  "A mole shows in the garden for one second.",
  "A checkerboard hides it. Then a ✕ marks one square: was it black (B) or white (W)?",
  "Click where the mole was. Now and then, predict where one will be.",
];
const ALONE =
  "Three practice moles come first. No name is asked, and the game stays in this browser.";
const IN_CLASS =
  "When you finish, your clicks and checkerboard answers go to your teacher, under a number and " +
  "no name. They are kept on this server until the teacher deletes the class.";

const randomHex = (bytes) =>
  [...crypto.getRandomValues(new Uint8Array(bytes))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

/** The game around the trials. The saved game is the only copy, so tabs cannot undo each other. */
class Game {
  root = element("div", { class: "cm-game" });
  round = 0; // Counts screens, so that a trial that was overtaken stops.

  constructor(setup, courier) {
    Object.assign(this, { setup, courier, key: keyFor(setup.code) });
    this.root.dataset.key = this.key;
    const refresh = () => this.root.isConnected && this.showMenu();
    saves.addEventListener(
      "elsewhere",
      () => this.progress !== progressOf(this.record) && refresh(),
    );
    deliveries.addEventListener("change", () => !this.isPlaying && refresh());
    this.showMenu();
  }

  get record() {
    return load(this.key);
  }

  keep(record) {
    save(this.key, record);
    this.progress = progressOf(record);
    if (!record?.answers.length || isFinished(record)) deliverAll();
  }

  start(length, player = randomHex(16)) {
    const { format, plans, code } = this.setup;
    const attempt = (this.record?.attempt ?? 0) + 1;
    const inClass = code && { code, player, attempt };
    this.keep({ format, id: randomHex(3), steps: plans[length], answers: [], ...inClass });
    if (!code) this.courier.send("dealt"); // The next game gets new moles.
    this.play();
  }

  discard(question) {
    if (!confirm(question)) return;
    this.keep(null);
    this.showMenu();
  }

  async play() {
    const round = ++this.round;
    const trials = new Trials(this.setup.board);
    const status = element("div", { class: "cm-status" });
    this.isPlaying = true;
    for (let record = this.record; record && !isFinished(record); record = this.record) {
      const { steps, answers } = record;
      const step = steps[answers.length];
      if (!step.practice && steps[answers.length - 1]?.practice)
        await this.pause("That was the practice.", "Start the real game");
      if (!trials.garden.isConnected)
        this.root.replaceChildren(trials.prompt, trials.garden, trials.choices, status);
      const count = step.practice ? "Practice" : `Mole ${step.trial} of ${steps.at(-1).trial}`;
      status.textContent = [
        count,
        record.delivery,
        !isSaving() && "This browser is not saving the game: do not reload.",
      ]
        .filter(Boolean)
        .join(" · ");
      const answer = await trials.run(step);
      if (!this.root.isConnected || round !== this.round) return;
      if (progressOf(this.record) !== progressOf(record)) break;
      this.keep({ ...this.record, answers: [...answers, answer] });
    }
    this.showMenu();
  }

  pause(words, label) {
    return new Promise((resolve) => this.screen(words, [], [label, resolve]));
  }

  showMenu() {
    const { record } = this;
    Object.assign(this, { isPlaying: false, round: this.round + 1, progress: progressOf(record) });
    if (isFinished(record)) this.showFinished(record);
    else if (record) this.showSaved(record);
    else if (this.setup.closed) this.screen("This class is closed", ["Ask your teacher."]);
    else this.showRules();
  }

  showRules() {
    const { code } = this.setup;
    const lengths = code
      ? [["Join and play · 3 minutes", "short"]]
      : [
          ["Short game · 3 minutes", "short"],
          ["Full experiment · 200 moles", "full"],
        ];
    const starts = lengths.map(([label, length]) => [label, () => this.start(length)]);
    this.screen("Catch the mole", RULES, ...starts);
    const notice = element("p", { class: "cm-status cm-notice" }, code ? IN_CLASS : ALONE);
    this.root.lastChild.before(notice);
  }

  showSaved(record) {
    const { trial, practice } = record.steps[record.answers.length];
    const progress = practice
      ? "You are in the practice."
      : `You are at mole ${trial} of ${record.steps.at(-1).trial}.`;
    const restart = record.code
      ? () => confirm("Start from the first mole?") && this.start("short", record.player)
      : () => this.discard("Throw this game away?");
    const actions = [
      ["Continue", () => this.play()],
      ["Start over", restart],
    ];
    if (record.code) actions.push(["Next player", () => this.discard("Throw this game away?")]);
    this.screen("Your game is saved", [progress], ...actions);
  }

  showFinished({ code, player, delivery, id }) {
    const unsent = code && delivery !== "delivered" ? " It has not reached your teacher." : "";
    const erase = () =>
      this.discard(`Erase this game from this browser?${unsent} Download it first to keep it.`);
    const replay = () =>
      confirm("Play again? Your new game will replace this one in the class.") &&
      this.start("short", player);
    this.download = button("Your trials (CSV)", () =>
      saveFile(new Blob([this.setup.csv.text], { type: "text/csv" }), `player-${id}.csv`),
    );
    // Until it is delivered, this is the only copy.
    const canReplay = delivery === "delivered" && !this.setup.closed && !this.setup.dropped;
    const news = { undefined: "Sending your game…", delivered: "✓ Your teacher has your game." };
    this.root.replaceChildren(
      element(
        "div",
        { class: "cm-done" },
        element("h2", {}, "The reveal"),
        this.download,
        ...(canReplay ? [button("Play again", replay)] : []),
        button(code ? "Next player" : "Play again", erase),
        code
          ? element(
              "p",
              { class: "cm-status", role: "status" },
              this.setup.dropped ?? news[delivery] ?? delivery,
            )
          : "",
      ),
    );
    this.download.title = "This is ready once the server has seen the game.";
    this.update(this.setup);
  }

  /** The file is held here, so that it can be saved whatever becomes of the server. */
  update(setup) {
    const hasChanged = ["closed", "dropped"].some((name) => this.setup[name] !== setup[name]);
    this.setup = { ...setup, csv: setup.csv ?? this.setup.csv };
    if (this.download) this.download.disabled = this.setup.csv?.id !== this.record?.id;
    if (hasChanged && !this.isPlaying) this.showMenu();
  }

  screen(title, lines, ...actions) {
    const buttons = actions.map(([label, onclick]) => button(label, onclick));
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
    buttons[0]?.focus({ preventScroll: true });
  }
}

const button = (label, onclick) => element("button", { onclick }, label);
const progressOf = (record) => `${record?.id} ${record?.answers.length}`;

// The game needs no server, so Streamlit's dialog about a lost one must not cover it.
new MutationObserver(() => {
  if (isConnected() || !document.querySelector(".cm-game")) return;
  document.querySelector(ST_CLOSE_DIALOG)?.click();
}).observe(document.body, { childList: true, subtree: true });

export default function render(component) {
  const { parentElement, data } = component;
  parentElement.courier ??= new Courier(parentElement);
  parentElement.courier.update(component);
  if (parentElement.game?.key !== keyFor(data.code)) {
    parentElement.game?.root.remove();
    parentElement.game = new Game(data, parentElement.courier);
  }
  const { game } = parentElement;
  if (!game.root.isConnected) parentElement.append(game.root);
  game.update(data);
  deliverAll();
}
