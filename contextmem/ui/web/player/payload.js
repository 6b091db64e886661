const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
};

/** Undo plotting/packing.py. */
export async function unpack(bytes) {
  const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(inflated).arrayBuffer();
  const size = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, size));
  return JSON.parse(header, (_, value) => {
    if (!value?.dtype) return value;
    const array = new ARRAYS[value.dtype](buffer, 4 + size + value.start, value.length);
    for (let at = value.row ?? Infinity; at < array.length; at++)
      array[at] += array[at - value.row];
    return array;
  });
}
