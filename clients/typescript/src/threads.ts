/**
 * What the two threads tell each other. The main one has the stream and the signals, and the worker
 * has the author's code, so a `choose` that blocks holds back neither answers nor Ctrl-C.
 */

import type { Answer, Hello } from "./generated/cardref/v1/referee.js";

export interface WorkerData {
  /** The URL of the bot's module. */
  module: string;
  /** Shared memory with the number of the open stream, which a busy worker can still read. */
  openStream: Int32Array;
}

export type ToWorker =
  { kind: "response"; stream: number; bytes: Uint8Array } | { kind: "exit"; status: number };

export type Declaration = Omit<Hello, "processId">;

/** The worker's first message is a `Declaration`, and these follow. */
export type FromWorker =
  { kind: "answer"; stream: number; answer: Answer } | { kind: "flush"; stream: number };
