import { element, setText } from "../dom.js";
import { savePicture, saveVideo, videoType } from "./snapshot.js";

const SPEEDS = [2, 5, 15, 60];

const button = (name, title, onclick, text = "") =>
  element("button", { class: `cm-control cm-${name}`, title, "aria-label": title, onclick }, text);

export const pictureButton = (player) =>
  button("save", "Save this view as a PNG", () => savePicture(player), "PNG");

/** The buttons and the scrubber. Returns their elements and a function that refreshes them. */
export function buildTransport(player) {
  const { playhead } = player;
  const play = button("play", "Play (space)", () => playhead.toggle());
  const speed = element(
    "select",
    {
      class: "cm-control",
      "aria-label": "Speed",
      onchange: () => (playhead.framesPerSecond = +speed.value),
    },
    ...SPEEDS.map((value) => element("option", { value }, `${value}/s`)),
  );
  speed.value = playhead.framesPerSecond;
  const video = button("save", "Record the animation as a video", record, "Video");
  async function record() {
    video.disabled = true;
    await saveVideo(player).then(() => (video.disabled = false), withdrawVideo);
  }
  function withdrawVideo() {
    const title = "This browser cannot record video";
    Object.assign(video, { disabled: true, textContent: "No video here", title, ariaLabel: title });
  }
  if (!videoType()) withdrawVideo();
  const counter = element("b", { class: "cm-counter" });
  const scrubber = element("input", {
    class: "cm-control cm-scrubber",
    type: "range",
    "aria-label": "Trial",
    oninput: () => playhead.seek(+scrubber.value),
  });
  const buttons = element(
    "div",
    { class: "cm-buttons" },
    button("back", "Step back (←)", () => playhead.step(-1)),
    play,
    button("forward", "Step forward (→)", () => playhead.step(1)),
    speed,
    counter,
    pictureButton(player),
    video,
  );

  function refresh({ trial }) {
    scrubber.max = playhead.trials.length - 1;
    scrubber.value = playhead.frame;
    scrubber.setAttribute("aria-valuetext", `Trial ${playhead.trial}`);
    play.classList.toggle("cm-playing", playhead.playing);
    play.title = play.ariaLabel = `${playhead.playing ? "Pause" : "Play"} (space)`;
    setText(counter, `Trial ${trial} of ${playhead.trials.at(-1) ?? 0}`);
  }
  return { buttons, scrubber, refresh };
}
