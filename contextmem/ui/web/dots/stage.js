import { element } from "../dom.js";
import { Stage } from "../player/stage.js";
import { buildTransport } from "../player/transport.js";
import { drawArena, drawCloseUp, drawCloud } from "./arena.js";
import { drawMatrix, matrixOf } from "./matrix.js";
import { drawTimeline } from "./timeline.js";

const FIGURES = [
  ["contexts", "contexts found", 1, "The number of contexts so far, averaged over particles."],
  [
    "agreement",
    "match to blocks",
    2,
    "Adjusted Rand index of the colours against the true blocks: 1 is perfect, 0 is chance.",
  ],
  [
    "cosine",
    "fit to the person",
    2,
    "Mean cosine between the model's and the person's recall arrows so far: 0 is chance.",
  ],
];
const RAISED = { 1: "¹", 5: "⁵", 10: "¹⁰" };

/** Builds a player's panels and words. Where each one goes is up to dots.css. */
export class DotStage extends Stage {
  constructor(player) {
    super(player);
    const { layout } = player.show;
    const scenes =
      layout === "pair" ? [0, 1].flatMap((index) => this.half(index)) : this.whole(layout);
    const difference = layout === "pair" ? [this.difference()] : [];
    player.root.append(...scenes, ...difference, this.transport());
  }

  whole(layout) {
    const sandbox = layout === "sandbox";
    const matrices = this.toggle("matrix", { similarity: "Same context?", distance: "Distance" });
    const colours = this.toggle("colour", { context: "Inferred contexts", block: "True blocks" });
    const matrixNote = this.live(({ choices, show }) => {
      const lead =
        choices.matrix === "distance"
          ? "Strong cells are dots that lie close."
          : "Blue pairs of dots share a context.";
      return `${lead}${show.scenes[0].blocks?.some(Boolean) ? " Squares are the true blocks." : ""}`;
    });
    return [
      this.header(0, "header", sandbox ? FIGURES.slice(0, 1) : FIGURES),
      this.area("matrix", matrices, this.matrix(0), this.caption(matrixNote)),
      this.area("arena", sandbox ? this.title("Click to add a dot") : colours, this.arena(0)),
      ...(sandbox ? [] : [this.recall()]),
      this.area(
        "clouds",
        element("div", { class: "cm-row" }, ...[0, 1, 2].map((index) => this.cloud(0, index))),
        this.caption(
          this.key("model", "●"),
          "model's predictions ",
          this.key("text", "○"),
          "last dot ",
          ...(sandbox ? [] : [this.key("people", "◆"), "person's, when asked"]),
        ),
      ),
    ];
  }

  recall() {
    const draw = (pen, view) => drawCloseUp(pen, view.show.scenes[0], view);
    const closeUp = this.canvas("Close-up of the latest dot", draw);
    return this.area("recall", this.title("Recall, close up"), closeUp, this.legend());
  }

  half(index) {
    const side = "ab"[index];
    const row = [this.matrix(index), this.arena(index), this.cloud(index, 1)];
    return [
      this.header(index, `header-${side}`, FIGURES),
      this.area(side, element("div", { class: "cm-row" }, ...row)),
    ];
  }

  difference() {
    const key = [
      this.key("model", "■"),
      "A joins these dots more ",
      this.key("second", "■"),
      "B does",
    ];
    return this.area(
      "difference",
      this.title("Where they disagree"),
      this.matrix(0, "difference"),
      this.caption(...key),
    );
  }

  header(index, name, figures) {
    const scene = (view) => view.show.scenes[index];
    const side = name === "header" ? "" : `${"AB"[index]} · `;
    const heading = element(
      "div",
      { class: "cm-name" },
      element(
        "b",
        {},
        this.live((view) => side + scene(view).name),
      ),
      element(
        "span",
        {},
        this.live((view) => scene(view).settings ?? ""),
      ),
    );
    const numbers = figures.map(([field, label, digits, title]) => {
      const value = this.live((view) => {
        const number = scene(view)[field]?.[view.frame];
        return Number.isFinite(number) ? number.toFixed(digits).replace("-", "−") : "–";
      });
      return element(
        "div",
        { class: `cm-figure cm-${field}`, title },
        element("b", {}, value),
        element("span", {}, label),
      );
    });
    const area = this.area(name, heading, ...numbers);
    area.classList.add("cm-heading");
    return area;
  }

  matrix(index, fixedKind) {
    const { player } = this;
    const matrixIn = (view) =>
      matrixOf(fixedKind ?? view.choices.matrix, view.show.scenes[index], view);
    return this.canvas(
      `${fixedKind ?? "Similarity"} matrix`,
      (pen, view) => drawMatrix(pen, matrixIn(view), view.show.scenes[index], view),
      {
        pointermove: (cell, event) =>
          player.point(cell, event, (view) => {
            const [matrix, { trials }] = [matrixIn(view), view.show.scenes[index]];
            const value = (matrix.at(cell.row, cell.column) / view.show.levels).toFixed(2);
            return `Trials ${trials[cell.row]} and ${trials[cell.column]} · ${matrix.name} ${value}`;
          }),
        pointerleave: () => player.point(null),
      },
    );
  }

  arena(index) {
    const click = (point) => this.addDot(point);
    const events = this.player.show.layout === "sandbox" ? { click } : {};
    return this.canvas(
      "Arena",
      (pen, view) => drawArena(pen, view.show.scenes[index], view),
      events,
    );
  }

  /** Every click so far is sent each time, so that none is lost when reruns overlap. */
  addDot(point) {
    if (Math.hypot(...point) > 1) return;
    this.clicks ??= { since: Date.now(), points: [] };
    this.clicks.points.push(point);
    this.player.playhead.step(Infinity);
    this.player.send("clicks", structuredClone(this.clicks));
  }

  cloud(index, which) {
    const cloud = (view) => view.show.scenes[index].clouds[which];
    const { horizon } = cloud(this.player);
    const weight = this.live((view) => ` · ρ${RAISED[horizon]} = ${cloud(view).weight.toFixed(2)}`);
    const title = this.title(`+${horizon} `, element("span", {}, weight));
    title.title = `Where the dot ${horizon} ahead may fall. ρ${RAISED[horizon]} is the chance of sticking all the way.`;
    const draw = (pen, view) => drawCloud(pen, view.show.scenes[index], cloud(view), view);
    return element(
      "div",
      { class: "cm-cloud" },
      title,
      this.canvas(`Prediction +${horizon}`, draw),
    );
  }

  transport() {
    const { player } = this;
    const { buttons, scrubber, refresh } = buildTransport(player);
    player.refreshers.push(refresh);
    const scrub = (trial, event) => event.buttons === 1 && player.playhead.seekTrial(trial);
    const timeline = this.canvas("Timeline", drawTimeline, {
      pointerdown: scrub,
      pointermove: scrub,
    });
    const note = this.live(
      ({
        show: {
          scenes: [{ trials, blocks }],
        },
      }) => {
        const gap = trials[1] - trials[0];
        const bands = blocks?.some(Boolean) ? " Bands: true blocks." : "";
        return `Bars: probability that the context just changed.${bands}${gap > 1 ? ` Frames and matrix show 1 trial in ${gap}.` : ""}`;
      },
    );
    return this.area(
      "transport",
      buttons,
      element("div", { class: "cm-track" }, scrubber, timeline, this.caption(note)),
    );
  }

  legend() {
    const entries = [
      ["people", "→", "person"],
      ["model", "→", "model"],
      ["model", "◌", "current context"],
    ];
    const lines = entries.map(([colour, mark, words]) =>
      element("span", {}, this.key(colour, mark), `${words} `),
    );
    return this.caption(...lines);
  }
}
