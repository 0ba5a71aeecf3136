import { GGMLQuantizationType, GGUFValueType, serializeGgufMetadata } from "@huggingface/gguf";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cannotRepack, placementsOf, type Placement } from "./layout.js";
import { metadataOf, readConfig } from "./metadata.js";
import { blockBytes, blockLength, quantize } from "./quantize.js";
import { tensorsIn, type SourceTensor } from "./safetensors.js";

const alignment = 32;

interface Packed extends Placement {
  source: SourceTensor;
  /** Norms, and rows that do not divide into blocks, stay 32-bit floats. */
  quantized: boolean;
  rowBytes: number;
}

export function isWeightsFile(name: string): boolean {
  return /^model(-\d+-of-\d+)?\.safetensors$/.test(name);
}

const padded = (length: number): number => Math.ceil(length / alignment) * alignment;

/** The bytes of a Q8_0 GGUF file for the safetensors in a folder, a tensor at a time. */
export async function* repack(folder: string, onProgress: (share: number) => void): AsyncGenerator<Uint8Array> {
  const metadata = metadataOf(folder);
  const config = readConfig(folder);
  const files = readdirSync(folder).filter(isWeightsFile);
  if (files.length === 0) throw cannotRepack("it has no model.safetensors");
  const sources = (await Promise.all(files.map((file) => tensorsIn(join(folder, file))))).flat();
  const tensors = sources.flatMap((source) =>
    placementsOf(source.name, source.rows, config).map((placement): Packed => {
      const quantized = source.rows > 1 && source.columns % blockLength === 0;
      const rowBytes = quantized ? (source.columns / blockLength) * blockBytes : source.columns * 4;
      return { ...placement, source, quantized, rowBytes };
    }),
  );

  const counts = {
    version: { type: GGUFValueType.UINT32, value: 3 },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
  };
  const fields = { ...counts, ...metadata } as Parameters<typeof serializeGgufMetadata>[0];
  const header = Buffer.concat([serializeGgufMetadata(fields, { alignment: 1 }), ...tensorTable(tensors)]);
  yield Buffer.concat([header], padded(header.length));
  for (const [index, tensor] of tensors.entries()) {
    yield await dataOf(tensor);
    onProgress((index + 1) / tensors.length);
  }
}

/** The part of the header that gives each tensor's name, dimensions, type and offset in the data. */
function tensorTable(tensors: Packed[]): Uint8Array[] {
  const u32 = (value: number): Uint8Array => new Uint8Array(Uint32Array.of(value).buffer);
  const u64 = (value: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);
  let offset = 0;
  return tensors.flatMap(({ name, rows, rowBytes, source, quantized }) => {
    const dimensions = rows > 1 ? [source.columns, rows] : [source.columns];
    const type = quantized ? GGMLQuantizationType.Q8_0 : GGMLQuantizationType.F32;
    const entry = [
      u64(name.length),
      Buffer.from(name),
      u32(dimensions.length),
      ...dimensions.map(u64),
      u32(type),
      u64(offset),
    ];
    offset += padded(rows * rowBytes);
    return entry;
  });
}

async function dataOf({ source, rows, rowBytes, quantized, sourceRow }: Packed): Promise<Buffer> {
  const weights = await source.read();
  const data = Buffer.alloc(padded(rows * rowBytes));
  for (let index = 0; index < rows; index++) {
    const start = sourceRow(index) * source.columns;
    const row = weights.subarray(start, start + source.columns);
    if (quantized) quantize(row, data, index * rowBytes);
    else data.set(new Uint8Array(row.buffer, row.byteOffset, row.byteLength), index * rowBytes);
  }
  return data;
}
