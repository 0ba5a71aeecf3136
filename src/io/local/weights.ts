import { GGMLFileQuantizationType, gguf } from "@huggingface/gguf";
import envPaths from "env-paths";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../core/base/input-error.js";
import { openRepository, type HubFile } from "./hub.js";
import { cannotRepack } from "./layout.js";
import { descriptionFiles, metadataOf } from "./metadata.js";
import { isWeightsFile, repack } from "./repack.js";

export interface Weights {
  file: string;
  /** `NAME@REVISION:QUANTIZATION`. The revision of a file or folder is the start of the GGUF file's SHA-256. */
  servedId: string;
}

export interface DownloadHost {
  env: NodeJS.ProcessEnv;
  /** Announces a long step, and returns the function that is told how far it is, from 0 to 1. */
  begin(step: string): (share: number) => void;
}

const modelFile = "model.gguf";
const idFile = "served-id";

/** The GGUF file for a hub repository, a folder or a GGUF file, fetched and repacked if this is its first use. */
export async function weightsOf(name: string, host: DownloadHost): Promise<Weights> {
  const found = fs.statSync(name, { throwIfNoEntry: false });
  if (found?.isFile()) return { file: name, servedId: await servedIdOf(basename(name, ".gguf"), name) };
  if (found) return fromFolder(resolve(name), host);
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(name) || name.endsWith(".gguf")) {
    throw new InputError("there is no such file or folder. A Hugging Face repository is written ORG/NAME");
  }
  return cached(name.replace("/", "--"), host, (scratch) => fromHub(name, scratch, host));
}

async function servedIdOf(name: string, file: string, revision?: string): Promise<string> {
  const { metadata } = await gguf(resolve(file), { allowLocalFile: true }).catch(() => {
    throw cannotRepack("it is not a GGUF file");
  });
  const version = revision ?? (await sha256Of(file));
  const fileType = Number(Reflect.get(metadata, "general.file_type"));
  return `${name}@${version.slice(0, 7)}:${GGMLFileQuantizationType[fileType] ?? "unknown"}`;
}

async function sha256Of(file: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(fs.createReadStream(file), hash);
  return hash.digest("hex");
}

/**
 * An entry is built in a scratch folder and renamed when it is whole, so whatever stands under its name is whole.
 * `build` puts the model file into the folder, and returns the served ID.
 */
async function cached(
  key: string,
  { env }: DownloadHost,
  build: (scratch: string) => Promise<string>,
): Promise<Weights> {
  const entry = join(env.MISCALL_CACHE_DIR ?? envPaths("miscall", { suffix: "" }).cache, "models", key);
  if (!fs.existsSync(entry)) {
    fs.mkdirSync(dirname(entry), { recursive: true });
    removeAbandoned(dirname(entry));
    const scratch = fs.mkdtempSync(`${entry}.partial-`);
    try {
      const servedId = await build(scratch);
      for (const file of fs.readdirSync(scratch)) if (file !== modelFile) fs.rmSync(join(scratch, file));
      fs.writeFileSync(join(scratch, idFile), servedId, { flush: true });
      // Another process may have built the same entry meanwhile.
      if (!fs.existsSync(entry)) fs.renameSync(scratch, entry);
    } finally {
      fs.rmSync(scratch, { recursive: true, force: true });
    }
  }
  return { file: join(entry, modelFile), servedId: fs.readFileSync(join(entry, idFile), "utf8") };
}

/** A process that was killed leaves its scratch folder behind. */
function removeAbandoned(folder: string): void {
  const dayAgo = Date.now() - 24 * 3600 * 1000;
  for (const path of fs.readdirSync(folder).map((name) => join(folder, name))) {
    if (/\.partial-\w{6}$/.test(path) && fs.statSync(path).mtimeMs < dayAgo) fs.rmSync(path, { recursive: true });
  }
}

/** The least lossy of the common quantizations. Files in parts, and image projectors, are passed over. */
function bestGguf(names: string[]): string | undefined {
  const whole = names.filter((name) => name.endsWith(".gguf") && !/mmproj|-\d+-of-\d+/.test(name));
  return [/q8_0/i, /q4_k_m/i, /./].flatMap((wanted) => whole.filter((name) => wanted.test(name)))[0];
}

async function repackInto(scratch: string, folder: string, name: string, host: DownloadHost): Promise<string> {
  const file = join(scratch, modelFile);
  await pipeline(repack(folder, host.begin(`Repacking ${name}, once`)), fs.createWriteStream(file, { flush: true }));
  return file;
}

/** It changes when a file in the folder does, so that an edited model is repacked. */
function fingerprintOf(folder: string, names: string[]): string {
  const stamps = names.map((name) => fs.statSync(join(folder, name))).map(({ size, mtimeMs }) => [size, mtimeMs]);
  const state = JSON.stringify([folder, names, stamps]);
  return createHash("sha256").update(state).digest("hex").slice(0, 12);
}

function fromFolder(folder: string, host: DownloadHost): Promise<Weights> {
  const names = fs.readdirSync(folder);
  const ready = bestGguf(names);
  if (ready) return weightsOf(join(folder, ready), host);
  return cached(`${basename(folder)}-${fingerprintOf(folder, names)}`, host, async (scratch) => {
    const file = await repackInto(scratch, folder, folder, host);
    return servedIdOf(basename(folder), file);
  });
}

async function fromHub(name: string, scratch: string, host: DownloadHost): Promise<string> {
  const { revision, files, sizeOf, download } = await openRepository(name, host.env);
  async function downloadWeights(wanted: HubFile[], nameOf: (file: HubFile) => string): Promise<void> {
    const sizes = await Promise.all(wanted.map(sizeOf));
    const total = sizes.reduce((sum, size) => sum + size);
    const report = host.begin(`Downloading ${name}, ${(total / 1e9).toFixed(1)} GB, into ${dirname(scratch)}`);
    let received = 0;
    const onBytes = (count: number): void => {
      received += count;
      report(received / total);
    };
    for (const file of wanted) await download(file, join(scratch, nameOf(file)), onBytes);
  }

  const readyName = bestGguf(files.map((file) => file.rfilename));
  if (readyName) {
    const ready = files.filter((file) => file.rfilename === readyName);
    await downloadWeights(ready, () => modelFile);
    return servedIdOf(name, join(scratch, modelFile), revision);
  }
  for (const file of files) {
    if (descriptionFiles.includes(file.rfilename)) await download(file, join(scratch, file.rfilename));
  }
  // This throws for a model that cannot be repacked, before gigabytes are fetched for nothing.
  metadataOf(scratch);
  const weights = files.filter((file) => isWeightsFile(file.rfilename));
  if (weights.length === 0) throw cannotRepack("it has neither a GGUF file nor model.safetensors");
  await downloadWeights(weights, (file) => file.rfilename);
  return servedIdOf(name, await repackInto(scratch, scratch, name, host), revision);
}
