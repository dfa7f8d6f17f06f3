import type { Packed } from "./protocol";

const WHOLE = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array };
const TYPES = { ...WHOLE, f4: Float32Array, f8: Float64Array };

/** Numbers as a buffer (widget), as base64 (page) or made here. */
export function unpack(packed: Packed | Float64Array): Float64Array {
  if (packed instanceof Float64Array) return packed;
  const { type, bytes } = packed;
  // A copy, since a buffer from a message need not be aligned.
  const raw =
    typeof bytes === "string"
      ? Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))
      : new Uint8Array(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  return Float64Array.from(new TYPES[type as keyof typeof TYPES](raw.buffer));
}
