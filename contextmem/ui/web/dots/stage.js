import { element } from "../dom.js";
import { signed } from "../player/pen.js";
import { Stage } from "../player/stage.js";
import { drawArena, drawArrows } from "./arena.js";
import { drawCloud } from "./cloud.js";
import { drawMatrix, matrixOf } from "./matrix.js";
import { Sandbox } from "./sandbox.js";
import { seenIn } from "./scene.js";
import { drawSeries, drawSeriesArrows } from "./series.js";
import { drawTimeline } from "./timeline.js";
import { drawWhy, oddsIn, twoDigits } from "./why.js";

const FIGURES = [
  {
    name: "contexts",
    label: "contexts found",
    title: "The number of contexts so far, averaged over particles and runs.",
    read: (scene, view) => signed(scene.contexts?.[seenIn(view) - 1], 1),
  },
  {
    name: "agreement",
    label: "match to blocks",
    title: "Adjusted Rand index of the colours against the true blocks: 1 is perfect, 0 is chance.",
    read: (scene) => signed(scene.agreement, 2),
  },
  {
    name: "cosine",
    label: "same direction as person",
    title:
      "Mean cosine between the model's and the person's recall arrows. It ignores their length.",
    read: (scene, view) => signed(scene.cosine?.[seenIn(view) - 1], 2),
  },
];
const PANELS = { similarity: "Same context?", distance: "Distance", arrows: "Recall arrows" };
const RAISED = { 1: "¹", 5: "⁵", 10: "¹⁰" };

const hasBlocks = ({ scenes }) => scenes.some((scene) => scene.blocks?.some(Boolean));
const hasResponses = ({ scenes }) => scenes.some((scene) => scene.person?.some(Number.isFinite));

/** The panels and words of the dot model. Where each one goes is up to dots.css. */
export class DotStage extends Stage {
  constructor(player) {
    super(player);
    const { layout } = player.movie;
    this.flag("blocks", hasBlocks);
    this.flag("responses", hasResponses);
    this.flag("predictions", ({ scenes }) => scenes.some((scene) => scene.predictions?.length));
    for (const [index, name] of ["series", "seriesB"].entries())
      this.flag(name, ({ scenes }) => Boolean(scenes[index]?.axis));
    if (player.movie.hasNoTransport) {
      this.root.append(...this[`${layout}Lesson`]());
      return;
    }
    const note = this.live((view) => {
      const stride = Math.round(view.movie.numbers.length / view.movie.rows.length);
      const thinned = stride > 1 ? ` Frames and matrix show 1 trial in ${stride}.` : "";
      const bands = hasBlocks(view) ? " Bands: true blocks." : "";
      return `Bars: probability that the context just changed.${bands}${thinned}`;
    });
    const areas = layout === "pair" ? this.pair() : this.single(layout === "sandbox");
    this.root.append(...areas, this.transport(drawTimeline, note));
  }

  single(isSandbox) {
    this.sandbox = isSandbox ? new Sandbox(this.player) : null;
    this.flag("panel", ({ choices }) => choices.panel);
    this.flag("zoomed", ({ scenes }) => scenes[0].zoom > 1);
    const colours = this.toggle("colour", { context: "Inferred contexts", block: "True blocks" });
    const matrixNote = this.live((view) => {
      const lead =
        view.choices.panel === "distance"
          ? "Strong cells are dots that lie close."
          : "Blue pairs of dots share a context.";
      return `${lead}${hasBlocks(view) ? " Squares are the true blocks." : ""}`;
    });
    const only = (kind, ...words) => element("span", { class: `cm-of-${kind}` }, ...words);
    const response = [
      only("disc", this.key("people", "→")),
      only("series", this.key("people", "●")),
    ];
    return [
      this.header("header", 0, ""),
      this.area(
        "choice",
        this.toggle("panel", isSandbox ? { plane: "α and ρ", ...PANELS } : PANELS),
      ),
      ...(isSandbox ? [this.plane()] : []),
      this.area("matrix", this.matrix(0), this.caption(matrixNote)),
      this.area(
        "arrows",
        this.row(
          this.arrows("model", "The model"),
          ...(isSandbox ? [] : [this.arrows("person", "The person")]),
        ),
        this.caption(
          "Each arrow runs from a dot to where it was recalled. Drag σx to stretch the model's.",
        ),
      ),
      this.area(
        "arena",
        isSandbox ? this.title("Click to add a dot") : colours,
        this.arena(0),
        this.caption(
          only("series", "Each band is a context. "),
          this.key("model", "→"),
          "model's recall ",
          only("person", ...response, "person's "),
          only("series", only("predictor", this.key("people", "◇"), "person's prediction")),
        ),
      ),
      this.area("why", ...this.why()),
      this.area(
        "clouds",
        this.clouds(),
        this.caption(
          this.key("model", "●"),
          "model's predictions ",
          this.key("text", "○"),
          "last dot ",
          only("predictor", this.key("people", "◆"), "person's, when asked"),
        ),
      ),
    ];
  }

  plane() {
    const { sandbox } = this;
    return this.area(
      "plane",
      this.canvas("The plane of α and ρ", (pen, view) => sandbox.draw(pen, view), sandbox.events),
      this.caption(
        this.key("people", "◆"),
        "the settings that these dots imply ",
        this.key("model", "○"),
        "the sliders: drag it",
      ),
    );
  }

  trialLesson() {
    const verdict = this.live(({ scenes: [scene], movie }) => {
      const why = oddsIn(scene);
      const beliefs = [...why.subarray(6)];
      const best = beliefs.indexOf(Math.max(...beliefs));
      const [prior, fit, belief] = [0, 3, 6].map((start) => twoDigits(why[start + best]));
      return `For ${movie.choices[best]}, prior ${prior} × fit ${fit} ≈ belief ${belief}.`;
    });
    const title = this.live(({ trial }) => `Simulated dots to trial ${trial}`);
    const key = [this.key("text", "◎"), "this dot ", this.key("model", "◌"), "its context"];
    return [
      this.area("arena", this.title(title), this.arena(0), this.caption(...key)),
      this.area("why", ...this.why(), this.caption(verdict, this.saveButton())),
    ];
  }

  cloudsLesson() {
    const here = [this.key("model", "●"), "where I am "];
    const usual = [this.key("second", "●"), "where I usually am "];
    return this.cloudsWith(...here, ...usual, this.key("text", "○"), "last simulated dot");
  }

  classLesson() {
    const rho = this.live(({ scenes }) => `the model at ${scenes[0].settings.split(", ")[1]} `);
    const people = [this.key("people", "◆"), "the class "];
    const last = [this.key("text", "○"), "the last mole"];
    return this.cloudsWith(this.key("model", "●"), rho, ...people, ...last);
  }

  cloudsWith(...key) {
    return [this.area("clouds", this.clouds(), this.caption(...key, this.saveButton()))];
  }

  why() {
    const title = this.title("Why this dot?");
    title.title =
      "The prior comes from α and ρ. The fit is how many times better than average a choice predicts this dot.";
    return [title, this.canvas("Why this dot?", (pen, view) => drawWhy(pen, view.scenes[0], view))];
  }

  clouds() {
    return this.row(...[0, 1, 2].map((which) => this.cloud(0, () => which)));
  }

  pair() {
    this.flag("comparable", ({ movie }) => movie.sameDots);
    const horizons = this.player.movie.horizons.map(String);
    const chosen = ({ choices }) => horizons.indexOf(choices.horizon);
    const halves = ["a", "b"].flatMap((side, index) => [
      this.header(`header-${side}`, index, `${side.toUpperCase()} · `),
      this.area(
        side,
        this.row(
          this.matrix(index),
          this.arena(index, (view) => [chosen(view)]),
          this.cloud(index, chosen),
        ),
      ),
    ]);
    const options = Object.fromEntries(horizons.map((horizon) => [horizon, `+${horizon}`]));
    const horizon = this.toggle("horizon", options);
    horizon.prepend("Predict ");
    const key = [
      this.key("model", "■"),
      "A joins these dots more ",
      this.key("second", "■"),
      "B does",
    ];
    const apart =
      "These are different subjects. Their trials do not correspond, so their matrices cannot be subtracted.";
    return [
      ...halves,
      this.area(
        "difference",
        horizon,
        this.title("Where they disagree"),
        this.matrix(0, "difference"),
        this.caption(...key),
        element("div", { class: "cm-caption cm-apart" }, apart),
      ),
    ];
  }

  header(area, index, prefix) {
    const figures = FIGURES.map((figure) => ({
      ...figure,
      value: (view) => figure.read(view.scenes[index], view),
    }));
    return this.heading(area, index, prefix, figures);
  }

  matrix(index, fixedKind) {
    const { player } = this;
    const matrixIn = (view) => matrixOf(fixedKind ?? view.choices.panel, index, view);
    const hoverOn = (cell) => ({
      ...cell,
      since: Math.max(cell.row, cell.column),
      describe(view) {
        const { trials, levels } = view.movie;
        const matrix = matrixIn(view);
        const value = signed(matrix.at(cell.row, cell.column) / levels, 2);
        return `Trials ${trials[cell.row]} and ${trials[cell.column]} · ${matrix.name} ${value}`;
      },
    });
    return this.canvas(
      `${fixedKind ?? "Similarity"} matrix`,
      (pen, view) => drawMatrix(pen, matrixIn(view), view.scenes[index], view),
      {
        pointermove: (cell, event) => player.point(cell && hoverOn(cell), event),
        pointerleave: () => player.point(null),
      },
    );
  }

  /** On a line or a ring it holds the predictions too, at `whichHorizons`. */
  arena(index, whichHorizons = () => [0, 1, 2]) {
    const events = this.sandbox ? { click: (at) => this.sandbox.addDot(at) } : {};
    const draw = (pen, view) => {
      const scene = view.scenes[index];
      return scene.axis
        ? drawSeries(pen, scene, view, whichHorizons(view))
        : drawArena(pen, scene, view, this.sandbox?.newDots);
    };
    return this.canvas("Arena", draw, events);
  }

  arrows(whose, title) {
    const draw = (pen, view) =>
      (view.scenes[0].axis ? drawSeriesArrows : drawArrows)(pen, view.scenes[0], whose, view);
    const attributes = { class: `cm-column cm-of-${whose}` };
    return element("div", attributes, this.title(title), this.canvas(`${title}'s recall`, draw));
  }

  cloud(index, which) {
    const horizonIn = (view) => view.movie.horizons[which(view)];
    const horizon = this.live((view) => `+${horizonIn(view)} `);
    const weight = this.live((view) => {
      const share = view.scenes[index].staying[which(view)];
      return ` · ρ${RAISED[horizonIn(view)]} = ${signed(share, 2)}`;
    });
    const title = this.title(horizon, element("span", {}, weight));
    title.title =
      "Where the dot n trials ahead may fall. ρⁿ is the chance of sticking all the way.";
    const draw = (pen, view) => drawCloud(pen, view.scenes[index], which(view), view);
    const label =
      this.player.movie.layout === "pair" ? "" : ` +${this.player.movie.horizons[which()]}`;
    return element(
      "div",
      { class: "cm-column cm-cloud" },
      title,
      this.canvas(`Prediction${label}`, draw),
    );
  }
}
