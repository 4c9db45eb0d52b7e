import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { headPath } from "../../src/runtime/typescript/layout.js";
import { createFolder, removeFolder } from "../support/workspace.js";
import type { Answer, Conditions, Operation, Piece } from "./messages.js";
import { FILES } from "./programs.js";
import type { Halt, WorkerProcess } from "./worker-process.js";

/** `update ledger`. */
export type Call = `${Operation["call"]} ${Piece}`;

export interface Entry extends Operation {
  /** The highest version of the piece that had been acknowledged when this was sent. */
  floor: number;
  /** Absent if the worker died first. */
  answer?: Answer;
}

/** One root, and the journal of all that was done to it, which `audit` holds against its files. */
export class Trial {
  readonly entries: Entry[] = [];
  readonly handEdits: string[] = [];
  readonly lostHeads = new Set<Piece>();
  private readonly versions = new Map<Piece, number>();
  private segments = 0;

  constructor(readonly root = createFolder()) {}

  path(file: string): string {
    return join(this.root, file);
  }

  run(worker: WorkerProcess, calls: Call[], conditions: Conditions = {}): Promise<Halt> {
    const operations = calls.map((text): Entry => {
      const [call, piece] = text.split(" ") as [Operation["call"], Piece];
      const number = this.entries.length;
      const status = number % 3 === 0 ? "partial" : "complete";
      const entry: Entry = { call, piece, id: `${call}-${number}`, status, floor: this.versions.get(piece) ?? 0 };
      this.entries.push(entry);
      return entry;
    });
    let answered = 0;
    return worker.run({ root: this.root, operations, ...conditions }, (answer) => {
      const entry = operations[answered++]!;
      entry.answer = answer;
      this.versions.set(entry.piece, Math.max(this.versions.get(entry.piece) ?? 0, answer.version ?? 0));
    });
  }

  /** The answer to one call that nothing interrupts. */
  async ask(worker: WorkerProcess, call: Call, conditions?: Conditions): Promise<Answer> {
    const index = this.entries.length;
    await this.run(worker, [call], conditions);
    return this.entries[index]!.answer!;
  }

  /** Saves as an editor does, with no lock. */
  editByHand(piece: Piece): void {
    const id = `hand-${this.handEdits.length}`;
    this.handEdits.push(id);
    const file = this.path(FILES[piece]);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(`${file}~`, `["${id}"]\r\n`);
    fs.renameSync(`${file}~`, file);
  }

  deleteHead(piece: Piece): void {
    this.lostHeads.add(piece);
    fs.rmSync(headPath(this.path(FILES[piece])), { force: true });
  }

  /** Every other segment is compressed, which frees the log's inode for the next log. */
  rotateLog(): void {
    if (!fs.existsSync(this.path("events.jsonl"))) return;
    const segment = this.path(`.fleet/archive/events-${++this.segments}.jsonl`);
    fs.mkdirSync(dirname(segment), { recursive: true });
    fs.renameSync(this.path("events.jsonl"), segment);
    if (this.segments % 2 === 0) return;
    fs.writeFileSync(`${segment}.part`, gzipSync(fs.readFileSync(segment), { level: 1 }));
    fs.renameSync(`${segment}.part`, `${segment}.gz`);
    fs.unlinkSync(segment);
  }

  remove(): void {
    removeFolder(this.root);
  }
}
