import { element, saveFile } from "../dom.js";
import { outboxOf } from "../outbox.js";
import { isConnected, ST_CLOSE_DIALOG } from "../streamlit.js";
import { deliverAll, deliveries, deliverNow } from "./delivery.js";
import { isFinished, isSaved, keyFor, load, noteDeparture, save, saves } from "./saved.js";
import { Trials } from "./trials.js";

const RULES = [
  "A mole shows in the garden for one second.",
  "A checkerboard hides it. Then a ✕ marks one square: was it black (B) or white (W)?",
  "Click where the mole was. Now and then, predict where one will be.",
];
const MAKING = "At the end, be a mole yourself.";
const WATCHING = ["Watch a mole for ten seconds.", "Then be a mole like it, with 60 taps."];
const ALONE =
  "No name is asked, and the game stays in this browser. In the one-minute game, you only watch " +
  "the mole before your turn.";
const IN_CLASS =
  "When you finish, your clicks and other answers go to your teacher, under a number and " +
  "no name. They are kept on this server until the teacher deletes the class.";

const NOT_SAVED = "This browser is not saving the game: do not reload.";
const UNSENT =
  "Your teacher does not have your game yet, and it is sent only while Play is open. Leave anyway?";
// What a newcomer is told, for each state of a class that they cannot join.
const SHUT = {
  closed: () => ["This class is closed", ["Ask your teacher to open it again."]],
  gone: (code) => [`There is no class with the code ${code}`, ["Check it, and type it again."]],
  unavailable: () => ["The server cannot read its classes just now", ["This page keeps trying."]],
};

const randomHex = (bytes) =>
  [...crypto.getRandomValues(new Uint8Array(bytes))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

/** The game around the trials. The saved game is the only copy, so tabs cannot undo each other. */
class Game {
  root = element("div", { class: "cm-game" });
  status = element("span", { role: "status" });
  round = 0; // Counts screens, so that a trial that was overtaken stops.

  constructor(setup, outbox) {
    Object.assign(this, { setup, outbox, key: keyFor(setup.code) });
    this.root.dataset.key = this.key;
    const refresh = () => this.root.isConnected && this.showMenu();
    saves.addEventListener(
      "elsewhere",
      () => this.progress !== progressOf(this.record) && refresh(),
    );
    deliveries.addEventListener("change", () => {
      if (this.isPlaying && !this.record?.isDropped) this.showStatus();
      else refresh();
    });
    this.showMenu();
  }

  get record() {
    return load(this.key);
  }

  keep(record) {
    const { code } = this.setup;
    if (code && !record && this.record) noteDeparture(this.record);
    save(this.key, record);
    this.progress = progressOf(record);
    if (code && (!record?.answers.length || isFinished(record))) deliverNow(code);
  }

  start(steps, player = randomHex(16)) {
    const { format, code } = this.setup;
    const attempt = (this.record?.attempt ?? 0) + 1;
    const inClass = code && { code, player, attempt, hidesPatches: !this.setup.isRevealed };
    this.keep({ format, id: randomHex(3), steps, answers: [], ...inClass });
    if (!code) this.outbox.send("dealt"); // The next game gets new moles.
    this.play();
  }

  discard(question) {
    if (question && !confirm(question)) return false;
    this.keep(null);
    this.showMenu();
    return true;
  }

  /** A finished game stays in the browser. */
  leave() {
    const { record } = this;
    const question = !record?.isDropped && "Leave the class, and throw this game away?";
    const isOwed =
      record?.delivery !== "delivered" && !record?.isDropped && this.setup.state !== "gone";
    const isSure = isFinished(record)
      ? !isOwed || confirm(UNSENT)
      : !record || this.discard(question);
    if (isSure) this.outbox.send("left");
  }

  async play() {
    const round = ++this.round;
    const trials = new Trials(this.setup.board);
    const footer = element("div", { class: "cm-status" }, this.status);
    if (this.setup.code) footer.append(button("Leave the class", () => this.leave()));
    this.isPlaying = true;
    for (let record = this.record; record && !isFinished(record); record = this.record) {
      const { steps, answers } = record;
      const step = steps[answers.length];
      if (!step.practice && steps[answers.length - 1]?.practice)
        await this.pause("That was the practice.", "Start the real game");
      if (!trials.garden.isConnected)
        this.root.replaceChildren(trials.prompt, trials.garden, trials.choices, footer);
      this.showStatus();
      const answer = await trials.run(step, {
        get: () => this.record?.draft ?? [],
        set: (draft) => this.record && save(this.key, { ...this.record, draft }),
      });
      if (!this.root.isConnected || round !== this.round) return;
      if (progressOf(this.record) !== progressOf(record)) break;
      this.keep({ ...this.record, answers: [...answers, answer], draft: undefined });
    }
    this.showMenu();
  }

  showStatus() {
    const { steps, answers, delivery } = this.record ?? {};
    const step = steps?.[answers.length];
    if (!step) return;
    const count = step.practice ? "Practice" : step.trial && `Mole ${placeIn(steps, step)}`;
    const parts = [count, delivery, !isSaved(this.key) && NOT_SAVED];
    this.status.textContent = parts.filter(Boolean).join(" · ");
  }

  pause(words, label) {
    return new Promise((resolve) => this.screen(words, [], [label, resolve]));
  }

  showMenu() {
    const { record } = this;
    Object.assign(this, { isPlaying: false, round: this.round + 1, progress: progressOf(record) });
    if (isFinished(record)) this.showFinished(record);
    else if (record?.isDropped) this.showDropped(record);
    else if (record) this.showSaved(record);
    else if (this.setup.state in SHUT) this.showShut();
    else this.showRules();
  }

  showShut() {
    const { state, code } = this.setup;
    this.screen(...SHUT[state](code), ["Play alone", () => this.leave()]);
  }

  showDropped({ delivery }) {
    const actions = [
      ["Play alone", () => this.leave()],
      ["Next player", () => this.discard()],
    ];
    this.screen(delivery, ["This game will not be sent."], ...actions);
  }

  showRules() {
    const { code } = this.setup;
    const start = (length) => () => this.start(this.setup.plans[length]);
    const [first] = this.setup.plans.class ?? [];
    const minutes = first?.watch ? "1 minute" : "4 minutes";
    const actions = code
      ? [
          [`Join and play · ${minutes}`, start("class")],
          ["Play alone", () => this.leave()],
        ]
      : [
          ["Short game · 4 minutes", start("short")],
          ["Be the mole · 1 minute", start("mole")],
          ["Full experiment · 200 moles", start("full")],
        ];
    const makes = !code || this.setup.plans.class.at(-1).make;
    if (first?.watch) this.screen("Be the mole", WATCHING, ...actions);
    else this.screen("Catch the mole", [...RULES, ...(makes ? [MAKING] : [])], ...actions);
    const notice = element("p", { class: "cm-status cm-notice" }, code ? IN_CLASS : ALONE);
    this.root.lastChild.before(notice);
  }

  showSaved({ code, player, steps, answers, delivery }) {
    const step = steps[answers.length];
    let progress = step.make ? "It is your turn to be the mole." : "You were watching the mole.";
    if (step.trial)
      progress = `You are ${step.practice ? "in the practice" : `at mole ${placeIn(steps, step)}`}.`;
    const discard = () => this.discard("Throw this game away?");
    const restart = () => confirm("Start from the first mole?") && this.start(steps, player);
    const actions = [
      ["Continue", () => this.play()],
      ["Start over", code ? restart : discard],
    ];
    if (code) actions.push(["Next player", discard], ["Leave the class", () => this.leave()]);
    const title = isSaved(this.key) ? "Your game is saved" : NOT_SAVED;
    this.screen(title, [`${progress} ${delivery ?? ""}`], ...actions);
  }

  showFinished({ code, player, steps, delivery, id }) {
    const isDelivered = delivery === "delivered";
    const unsent = code && !isDelivered ? " Your teacher does not have it." : "";
    const erase = () =>
      this.discard(`Erase this game from this browser?${unsent} Download it first to keep it.`);
    const replay = () =>
      confirm("Play again? Your new game will replace this one in the class.") &&
      this.start(steps, player);
    this.download = button("Your trials (CSV)", () =>
      saveFile(new Blob([this.setup.csv.text], { type: "text/csv" }), `player-${id}.csv`),
    );
    const actions = [this.download];
    // Until it is delivered, this is the only copy.
    if (isDelivered && this.setup.state === "open") actions.push(button("Play again", replay));
    const erasing = this.setup.state === "gone" ? "Erase this game" : "Next player";
    actions.push(button(code ? erasing : "Play again", erase));
    if (code) actions.push(button("Leave the class", () => this.leave()));
    const news = { undefined: "Sending your game…", delivered: "✓ Your teacher has your game." };
    const status = [code && (news[delivery] ?? delivery), !isSaved(this.key) && NOT_SAVED]
      .filter(Boolean)
      .map((line) => element("p", { class: "cm-status", role: "status" }, line));
    const title = element("h2", {}, "The reveal");
    this.root.replaceChildren(element("div", { class: "cm-done" }, title, ...actions, ...status));
    this.download.title = "This is ready once the server has seen the game.";
    this.update(this.setup);
  }

  /** The file is held here, so that it can be saved whatever becomes of the server. */
  update(setup) {
    const hasChanged = this.setup.state !== setup.state;
    this.setup = { ...setup, csv: setup.csv ?? this.setup.csv };
    if (setup.isRevealed && this.record?.hidesPatches)
      save(this.key, { ...this.record, hidesPatches: false });
    if (this.download) this.download.disabled = this.setup.csv?.id !== this.record?.id;
    if (hasChanged && this.record) deliverNow(setup.code);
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
const placeIn = (steps, { trial }) => `${trial} of ${steps.findLast((step) => step.trial).trial}`;
const progressOf = (record) => `${record?.id} ${record?.answers.length}`;

// The game needs no server, so Streamlit's dialog about a lost one must not cover it.
new MutationObserver(() => {
  if (isConnected() || !document.querySelector(".cm-game")) return;
  document.querySelector(ST_CLOSE_DIALOG)?.click();
}).observe(document.body, { childList: true, subtree: true });

export default function render(component) {
  const { parentElement, data } = component;
  const outbox = outboxOf(component);
  if (parentElement.game?.key !== keyFor(data.code)) {
    parentElement.game?.root.remove();
    parentElement.game = new Game(data, outbox);
  }
  const { game } = parentElement;
  if (!game.root.isConnected) parentElement.append(game.root);
  game.update(data);
  deliverAll();
}
