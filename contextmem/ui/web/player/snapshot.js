import { element } from "../dom.js";

const MARGIN = 16;
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"];

/** Redraw the whole player on `canvas`, `width` pixels wide: its panels, then its words. */
function drawPoster(player, canvas, width) {
  const box = player.root.getBoundingClientRect();
  const scale = width / (box.width + 2 * MARGIN);
  const height = 2 * Math.ceil(((box.height + 2 * MARGIN) * scale) / 2); // Video needs it even.
  if (canvas.width !== width) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  const moveTo = ({ left, top }) =>
    context.setTransform(
      scale,
      0,
      0,
      scale,
      (left - box.left + MARGIN) * scale,
      (top - box.top + MARGIN) * scale,
    );

  context.resetTransform();
  context.fillStyle = player.theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const panel of player.panels) {
    moveTo(panel.canvas.getBoundingClientRect());
    player.drawPanel(panel, context);
  }
  const texts = document.createTreeWalker(player.root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (node.parentElement.closest(".cm-control, [aria-pressed=false]")) continue;
    const { fontWeight, fontSize, fontFamily, color } = getComputedStyle(node.parentElement);
    Object.assign(context, { font: `${fontWeight} ${fontSize} ${fontFamily}`, fillStyle: color });
    context.textBaseline = "middle";
    // Of a toggle only the chosen side is drawn, as a title, so it moves to the middle.
    const toggle = node.parentElement.closest(".cm-toggle");
    const shift = toggle ? middleOf(toggle) - middleOf(node.parentElement) : 0;
    for (const word of node.data.matchAll(/\S+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const place = range.getBoundingClientRect();
      moveTo(place);
      if (place.width) context.fillText(word[0], shift, place.height / 2, place.width);
    }
  }
}

function middleOf(node) {
  const { left, width } = node.getBoundingClientRect();
  return left + width / 2;
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function savePicture(player) {
  const canvas = element("canvas");
  drawPoster(player, canvas, 3000);
  canvas.toBlob((blob) => save(blob, `contextmem-trial-${player.playhead.trial}.png`));
}

/** Play once from the first trial at the chosen speed, recording. Pausing ends the video early. */
export async function saveVideo(player) {
  const { playhead } = player;
  const canvas = element("canvas");
  playhead.step(-Infinity);
  player.draw();
  drawPoster(player, canvas, 1600);
  const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 6e6 });
  const recorded = new Promise((resolve) => (recorder.ondataavailable = resolve));
  recorder.start();
  playhead.toggle();
  for (let held = 0, drawn = -1; held < 30; held += !playhead.playing) {
    await new Promise(requestAnimationFrame);
    if (drawn !== playhead.frame || held % 10 === 9) drawPoster(player, canvas, 1600);
    drawn = playhead.frame;
  }
  recorder.stop();
  save((await recorded).data, `contextmem.${mimeType.includes("mp4") ? "mp4" : "webm"}`);
}
