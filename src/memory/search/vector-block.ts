import { assemble } from "../../log/kernel/assemble.js";

const PAGE_BYTES = 65_536;
/** The kernel takes four registers of four floats at a time, so a row is padded with zeros to a multiple of this. */
const STEP = 16;
const SUMS = [0, 1, 2, 3];

/** Memory holds 16 bytes for the result, then the query, then the rows. */
const QUERY = 16;
const KERNEL = `(module (memory 1)
(func $dot (export "dot") (param $row i32) (param $bytes i32)
  (local $at i32) ${SUMS.map((sum) => `(local $sum${sum} v128)`).join(" ")}
  (loop $steps
    ${SUMS.map(
      (sum) => `(local.set $sum${sum} (f32x4.add (local.get $sum${sum}) (f32x4.mul
      (v128.load offset=${QUERY + 16 * sum} (local.get $at))
      (v128.load offset=${16 * sum} (i32.add (local.get $row) (local.get $at))))))`,
    ).join("\n")}
    (br_if $steps (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const ${4 * STEP}))) (local.get $bytes))))
  (v128.store (i32.const 0)
    (f32x4.add (f32x4.add (local.get $sum0) (local.get $sum1)) (f32x4.add (local.get $sum2) (local.get $sum3))))))`;

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  /** Leaves four numbers, whose sum is the product of a row and the query. */
  dot: (row: number, bytes: number) => void;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

/** Rows of one length in WebAssembly's memory, where they are multiplied with SIMD, and grow without being copied. */
export class VectorBlock {
  private readonly kernel = new WebAssembly.Instance(new WebAssembly.Module(assemble(KERNEL))).exports;
  private readonly rowBytes: number;
  private rows = 0;

  constructor(readonly dimensions: number) {
    this.rowBytes = 4 * STEP * Math.ceil(dimensions / STEP);
  }

  /** A view that can be written to, and holds until the next call. */
  bytesOf(row: number): Uint8Array {
    const { memory } = this.kernel;
    const lacking = this.startOf(row + 1) - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil((lacking + memory.buffer.byteLength / 16) / PAGE_BYTES));
    this.rows = Math.max(this.rows, row + 1);
    return new Uint8Array(memory.buffer, this.startOf(row), 4 * this.dimensions);
  }

  /** The product of the query with each row. */
  products(query: Float32Array): Float32Array {
    const { rows, rowBytes } = this;
    const { memory, dot } = this.kernel;
    const floats = new Float32Array(memory.buffer, 0, QUERY / 4 + query.length);
    floats.set(query, QUERY / 4);
    const products = new Float32Array(rows);
    for (let row = 0, start = this.startOf(0); row < rows; row++, start += rowBytes) {
      dot(start, rowBytes);
      products[row] = floats[0]! + floats[1]! + floats[2]! + floats[3]!;
    }
    return products;
  }

  private startOf(row: number): number {
    return QUERY + (row + 1) * this.rowBytes;
  }
}
