export const blockLength = 32;
/** A block of Q8_0 is one 16-bit float, the scale, and a signed byte for each weight. */
export const blockBytes = 2 + blockLength;

/** The bits of the nearest 16-bit float to a number that is not negative. */
function toHalf(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  const largestFinite = 0x7bff;
  return Math.min(largestFinite, (exponent + 14) * 1024 + Math.round(value * 2 ** (10 - exponent)));
}

/** Writes a row of weights as Q8_0. Where a damaged file cuts the last block short, the rest of it is zeros. */
export function quantize(row: Float32Array, into: Buffer, offset: number): void {
  for (let start = 0; start < row.length; start += blockLength, offset += blockBytes) {
    let largest = 0;
    for (let index = 0; index < blockLength; index++) largest = Math.max(largest, Math.abs(row[start + index] ?? 0));
    into.writeUInt16LE(toHalf(largest / 127), offset);
    const inverse = largest ? 127 / largest : 0;
    for (let index = 0; index < blockLength; index++) {
      into[offset + 2 + index] = Math.floor((row[start + index] ?? 0) * inverse + 0.5);
    }
  }
}
