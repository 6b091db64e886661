import { element, saveFile } from "../dom.js";

const MARGIN = 16;
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"];
const HELD_FRAMES = 30; // How long a video rests on its last picture.

/** A second stage, of one fixed size and out of sight, so that a picture never depends on the window. */
class Poster {
  canvas = element("canvas");

  constructor(player, width) {
    Object.assign(this, { player, width });
    this.stage = new player.drawing.Stage(player);
    this.holder = element("div", { class: "cm-poster", inert: "" }, this.stage.root);
    player.root.append(this.holder);
  }

  draw() {
    const { canvas, stage, width } = this;
    const view = { ...this.player.view, hover: null };
    const panels = stage.layOut(view);
    const box = stage.root.getBoundingClientRect();
    const scale = width / (box.width + 2 * MARGIN);
    const height = 2 * Math.ceil(((box.height + 2 * MARGIN) * scale) / 2); // Video needs it even.
    if (canvas.width !== width) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    const moveTo = ({ left, top }) => {
      context.setTransform(scale, 0, 0, scale, 0, 0);
      context.translate(left - box.left + MARGIN, top - box.top + MARGIN);
    };

    context.resetTransform();
    context.fillStyle = stage.theme.background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    for (const panel of panels) {
      moveTo(panel.canvas.getBoundingClientRect());
      stage.drawPanel(panel, context, view);
    }
    drawWords(stage.root, context, moveTo);
  }
}

function drawWords(root, context, moveTo) {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (node.parentElement.closest(".cm-control, [aria-pressed=false]")) continue;
    const { fontWeight, fontSize, fontFamily, color } = getComputedStyle(node.parentElement);
    const font = `${fontWeight} ${fontSize} ${fontFamily}`;
    Object.assign(context, { font, fillStyle: color, textBaseline: "middle" });
    for (const word of node.data.matchAll(/\S+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const place = range.getBoundingClientRect();
      moveTo(place);
      if (place.width) context.fillText(word[0], 0, place.height / 2, place.width);
    }
  }
}

function nameOf({ movie }) {
  return movie.file ?? "contextmem";
}

export async function savePicture(player) {
  await player.following.settled();
  const poster = new Poster(player, 3000);
  const name = `${nameOf(player)}-trial-${player.view.trial}.png`;
  poster.draw();
  poster.holder.remove();
  poster.canvas.toBlob((blob) => saveFile(blob, name));
}

/** The kind of video that this browser can record, if there is one. */
export function videoType() {
  if (!HTMLCanvasElement.prototype.captureStream) return undefined;
  return VIDEO_TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
}

/** Play once from the first trial at the chosen speed, recording. Pausing ends the video early. */
export async function saveVideo(player) {
  const poster = new Poster(player, 1600);
  const video = await record(player, poster).finally(() => poster.holder.remove());
  if (!video.size) throw new Error("The browser recorded nothing");
  if (player.root.isConnected)
    saveFile(video, `${nameOf(player)}.${videoType().includes("mp4") ? "mp4" : "webm"}`);
}

async function record(player, poster) {
  const { playhead, root } = player;
  playhead.step(-Infinity);
  poster.draw();
  const options = { mimeType: videoType(), videoBitsPerSecond: 6e6 };
  const recorder = new MediaRecorder(poster.canvas.captureStream(), options);
  const recorded = new Promise((resolve) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
    recorder.onerror = () => resolve(new Blob());
  });
  recorder.start();
  // A hidden tab draws nothing, which would be recorded as a long freeze.
  const waitIfHidden = () => (document.hidden ? recorder.pause() : recorder.resume());
  document.addEventListener("visibilitychange", waitIfHidden);
  playhead.toggle();
  let drawn = "";
  for (let held = 0; held < HELD_FRAMES; held += !playhead.playing) {
    await new Promise(requestAnimationFrame);
    if (!root.isConnected || recorder.state === "inactive") break;
    const showing = JSON.stringify([player.view.frame, root.dataset.settings, player.choices]);
    if (showing !== drawn || held % 10 === 9) poster.draw();
    drawn = showing;
  }
  document.removeEventListener("visibilitychange", waitIfHidden);
  recorder.stop();
  return recorded;
}
