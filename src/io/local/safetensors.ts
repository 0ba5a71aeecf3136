import { open } from "node:fs/promises";
import { cannotRepack } from "./layout.js";

export interface SourceTensor {
  name: string;
  rows: number;
  columns: number;
  read(): Promise<Float32Array>;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  /** Counted from the end of the header. */
  data_offsets: [start: number, end: number];
}

/** A file starts with the length of its JSON header, in this many bytes. */
const lengthBytes = 8;

async function readBytes(file: string, position: number, length: number): Promise<Buffer> {
  const handle = await open(file);
  try {
    if (position + length > (await handle.stat()).size) throw new Error(`${file} is cut short`);
    const bytes = Buffer.alloc(length);
    await handle.read(bytes, 0, length, position);
    return bytes;
  } finally {
    await handle.close();
  }
}

/** The value of a 16-bit float: a sign bit, 5 bits of exponent and 10 of fraction. */
function fromHalf(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const isSubnormal = exponent === 0;
  return sign * (isSubnormal ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

const decoders: Record<string, (bytes: ArrayBufferLike) => Float32Array> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => new Float32Array(new Uint16Array(bytes)).map(fromHalf),
  BF16(bytes) {
    // A bfloat16 is the upper half of a 32-bit float.
    const words = new Uint32Array(new Uint16Array(bytes));
    for (let index = 0; index < words.length; index++) words[index] = words[index]! << 16;
    return new Float32Array(words.buffer);
  },
};

export async function tensorsIn(file: string): Promise<SourceTensor[]> {
  const headerLength = Number((await readBytes(file, 0, lengthBytes)).readBigUInt64LE());
  const headerText = (await readBytes(file, lengthBytes, headerLength)).toString();
  const header = JSON.parse(headerText) as Record<string, HeaderEntry>;
  delete header.__metadata__;
  const dataStart = lengthBytes + headerLength;
  return Object.entries(header).map(([name, { dtype, shape, data_offsets }]) => {
    const [start, end] = data_offsets;
    const decode = decoders[dtype];
    if (!decode || shape.length > 2) throw cannotRepack(`its tensor ${name} is ${dtype} of shape ${shape.join("×")}`);
    const [columns = 1, rows = 1] = shape.toReversed();
    const read = async (): Promise<Float32Array> => {
      const bytes = await readBytes(file, dataStart + start, end - start);
      return decode(bytes.buffer);
    };
    return { name, rows, columns, read };
  });
}
