import { assemble } from "./assemble.js";
import { FIND_SOURCE } from "./find-source.js";
import { INDEX_SOURCE } from "./index-source.js";
import { JSON_SOURCE } from "./json-source.js";
import { MASKS, PAGES } from "./memory-layout.js";
import { TIME_SOURCE } from "./time-source.js";

// Node's type definitions leave WebAssembly out.
declare const WebAssembly: {
  validate(bytes: Uint8Array): boolean;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

/** The loops that touch every byte of a log, in WebAssembly with SIMD. Each thread has one, and uses it in one turn. */
export interface Kernel {
  /** The compiled code, which another thread can share. */
  module: object;
  bytes: Buffer;
  ints: Int32Array;
  scanLines: (at: number, until: number, shift: number) => number;
  find: (at: number, until: number, last: number) => number;
  /** Answers the kernel's question about the bytes from `start` up to `end`. */
  learn: (question: number, start: number, end: number) => number;
}

let loaded: Kernel | null | undefined;

/** Null where there is no WebAssembly, or no SIMD. The plain parser then does all the work. */
export function loadKernel(compiled?: object): Kernel | null {
  if (loaded === undefined) {
    const module = compiled ?? compile();
    loaded = module && instantiate(module);
  }
  return loaded;
}

function compile(): object | null {
  if (typeof WebAssembly === "undefined") return null;
  const binary = assemble(`(module
    (import "host" "learn" (func $learn (param i32) (param i32) (param i32) (result i32)))
    (memory ${PAGES})
    ${JSON_SOURCE} ${INDEX_SOURCE} ${TIME_SOURCE} ${FIND_SOURCE})`);
  return WebAssembly.validate(binary) ? new WebAssembly.Module(binary) : null;
}

function instantiate(module: object): Kernel {
  const learn: Kernel["learn"] = (question, start, end) => kernel.learn(question, start, end);
  const { exports } = new WebAssembly.Instance(module, { host: { learn } });
  const { memory, scanLines, find } = exports as Pick<Kernel, "scanLines" | "find"> & {
    memory: { buffer: ArrayBuffer };
  };
  const bytes = Buffer.from(memory.buffer).fill(0xff, MASKS, MASKS + 16);
  const kernel: Kernel = { module, bytes, ints: new Int32Array(memory.buffer), scanLines, find, learn: () => 0 };
  return kernel;
}
