const ARRAYS = { int8: Int8Array, uint8: Uint8Array, int16: Int16Array, float32: Float32Array };

/** Undo figures/scenes.py's packing. */
export async function unpack(bytes) {
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(inflated).arrayBuffer();
  const size = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, size));
  const show = JSON.parse(header, (_, value) =>
    value?.dtype ? new ARRAYS[value.dtype](buffer, 4 + size + value.start, value.length) : value,
  );
  const count = show.scenes[0].trials.length;
  for (const scene of show.scenes) scene.similarity &&= toFrames(scene.similarity, count);
  show.difference &&= toFrames(show.difference, count);
  return show;
}

/** Add each frame's changes to the frame before, and return one triangle a frame. */
function toFrames(changes, count) {
  const frames = [];
  for (let frame = 0, start = 0; frame < count; frame++) {
    const triangle = changes.subarray(start, (start += (frame * (frame + 1)) / 2));
    const before = frames[frame - 1] ?? [];
    for (let cell = 0; cell < before.length; cell++) triangle[cell] += before[cell];
    frames.push(triangle);
  }
  return frames;
}
