import { element } from "../dom.js";
import { signed } from "../player/pen.js";
import { Stage } from "../player/stage.js";
import { drawCurve } from "./curve.js";
import { drawEffect } from "./effect.js";
import { drawMemories } from "./memories.js";

const OVERLAYS = {
  none: "The blend alone",
  decisive: "With the likeliest context only",
  "two-rate": "With the two-rate model",
};
const NOTES = {
  none: "Thin lines are the memories, and the strip is how much each is expected. Shading is one SD over runs.",
  decisive:
    "Dashed: a learner who is split between contexts, but acts on the most probable one instead of blending.",
  "two-rate":
    "Dashed: the classic rival. It has no contexts, only a fast and a slow process that learn from one error.",
};

/** The panels and words of COIN. Where each one goes is up to motor.css. */
export class MotorStage extends Stage {
  constructor(player) {
    super(player);
    const { recent } = player.movie;
    const figure = (name, label, title) => ({
      name,
      label,
      title,
      value: ({ scenes, frame }) => signed(scenes[0][name][frame], 2),
    });
    const lately = `How far the output moved over the last ${recent} trials because`;
    const figures = [
      figure("proper", `proper learning, ${recent} trials`, `${lately} the memories changed.`),
      figure("apparent", `apparent learning, ${recent} trials`, `${lately} their weights shifted.`),
      figure("output", "motor output", "1 is full adaptation to the force +1."),
    ];
    const ofScene = (draw) => (pen, view) => draw(pen, view.scenes[0], view);
    this.flag("measured", ({ scenes }) => Boolean(scenes[0].reaches));
    const transport = this.transport(
      ofScene(drawCurve),
      element("span", { class: "cm-reaches" }, this.key("people", "●"), "measured. "),
      this.live(({ choices }) => NOTES[choices.overlay]),
    );
    this.root.append(
      this.heading("header", 0, "", figures),
      this.area(
        "memories",
        this.title(this.live(situation)),
        this.canvas("Memories", ofScene(drawMemories)),
      ),
      this.area(
        "effect",
        this.title(this.live(({ scenes }) => scenes[0].effect.title)),
        this.canvas("Effect", ofScene(drawEffect)),
      ),
      this.area("overlay", this.toggle("overlay", OVERLAYS)),
      transport,
    );
  }
}

function situation({ scenes: [scene], frame }) {
  const force = scene.perturbations[frame];
  const cue = scene.cues?.[frame] ? `, with cue ${scene.cues[frame].slice(0, 12)}` : "";
  if (scene.rests[frame]) return "Resting: no movement, and no feedback";
  if (Number.isNaN(force)) return `Channel${cue}: the hand is guided, so no error`;
  return force ? `The force is ${signed(force, force % 1 ? 2 : 0)}${cue}` : `No force${cue}`;
}
