import { open } from "node:fs/promises";
import { cannotRepack } from "./layout.js";

export interface SourceTensor {
  name: string;
  rows: number;
  columns: number;
  read(): Promise<Float32Array>;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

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

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  return (bits >> 15 ? -1 : 1) * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

const decoders: Record<string, (bytes: ArrayBufferLike) => Float32Array> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => new Float32Array(new Uint16Array(bytes)).map(fromHalf),
  BF16(bytes) {
    const words = new Uint32Array(new Uint16Array(bytes));
    for (let index = 0; index < words.length; index++) words[index] = (words[index] ?? 0) << 16;
    return new Float32Array(words.buffer);
  },
};

export async function tensorsIn(file: string): Promise<SourceTensor[]> {
  const length = Number((await readBytes(file, 0, 8)).readBigUInt64LE());
  const header = JSON.parse((await readBytes(file, 8, length)).toString()) as Header;
  delete header.__metadata__;
  return Object.entries(header).map(
    ([
      name,
      {
        dtype,
        shape,
        data_offsets: [start, end],
      },
    ]) => {
      const decode = decoders[dtype];
      if (!decode || shape.length > 2) throw cannotRepack(`its tensor ${name} is ${dtype} of shape ${shape.join("×")}`);
      const [columns = 1, rows = 1] = shape.toReversed();
      return {
        name,
        rows,
        columns,
        read: async () => decode((await readBytes(file, 8 + length + start, end - start)).buffer),
      };
    },
  );
}
