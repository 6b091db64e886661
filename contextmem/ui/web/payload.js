const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
};

/** Undo figures/scenes.py's packing. */
export async function unpack(bytes) {
  const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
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
function toFrames({ gaps, amounts }, count) {
  const cells = new Int8Array(((count + 1) * count * (count - 1)) / 6);
  const frames = [];
  for (let frame = 0, end = 0, change = 0, cell = gaps[0]; frame < count; frame++) {
    const triangle = cells.subarray(end, end + (frame * (frame + 1)) / 2);
    end += triangle.length;
    triangle.set(frames.at(-1) ?? []);
    for (; change < gaps.length && cell < end; cell += gaps[++change] ?? 0)
      cells[cell] += amounts[change];
    frames.push(triangle);
  }
  return frames;
}
