import { setFlagsFromString } from "node:v8";

/**
 * A run keeps about 25 MiB alive whatever its size. Left alone, V8 lets the garbage around that grow to ten times as
 * much, which a small container cannot spare. These flags only tune when it collects and compiles, so they may be set after the start.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=50");
  // undici parses HTTP in WebAssembly. To optimize that takes 15 MiB, and saves no time that can be measured.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
}
