/** The life of the process: one stream after another, until the referee or a signal ends it. */

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type StatusObject, status } from "@grpc/grpc-js";
import type { Hello } from "./generated/cardref/v1/referee.js";
import { Outbox } from "./outbox.js";
import { Referee } from "./referee.js";
import type { Declaration, FromWorker, ToWorker, WorkerData } from "./threads.js";

const FIRST_DELAY_MS = 100;
const LAST_DELAY_MS = 5000;
const FATAL = [
  status.UNAUTHENTICATED,
  status.INVALID_ARGUMENT,
  status.RESOURCE_EXHAUSTED,
  status.ABORTED,
];

/**
 * Loads the bot's module in a worker thread, plays until the referee has nothing more to play, and
 * then exits the process.
 *
 * It finds the referee in CARDREF_ADDRESS, CARDREF_TOKEN and CARDREF_CA, and connects again when the
 * stream breaks. The first SIGINT or SIGTERM lets the running matches finish, and the second exits.
 */
export function run(module: URL): void {
  try {
    new Connection(new Referee(), module);
  } catch (error) {
    console.error(`cardref: ${(error as Error).message}`);
    process.exit(1);
  }
}

class Connection {
  readonly #referee: Referee;
  readonly #worker: Worker;
  readonly #openStream = new Int32Array(new SharedArrayBuffer(4));
  #leaving = false;
  /** Set while the referee has accepted a stream. */
  #outbox?: Outbox;

  constructor(referee: Referee, module: URL) {
    this.#referee = referee;
    const workerData: WorkerData = { module: module.href, openStream: this.#openStream };
    this.#worker = new Worker(new URL("./worker.js", import.meta.url), { workerData })
      .on("error", (error) => console.error(error))
      .on("exit", (code) => process.exit(code))
      .once("message", (declaration: Declaration) => {
        this.#worker.on("message", (message: FromWorker) => this.#hear(message));
        void this.#play({ ...declaration, processId: randomUUID() });
      });
    process.on("SIGINT", () => this.#leave()).on("SIGTERM", () => this.#leave());
  }

  async #play(hello: Hello): Promise<void> {
    let delay = FIRST_DELAY_MS;
    let reported: string | undefined;
    for (;;) {
      const { code, details } = await this.#stream(hello);
      if (code === status.OK) {
        return this.#tell({ kind: "exit", status: 0 });
      }
      // From here on the worker skips the stream's turns, and their answers are dropped.
      Atomics.add(this.#openStream, 0, 1);
      if (this.#outbox) {
        [this.#outbox, delay, reported] = [undefined, FIRST_DELAY_MS, undefined];
      }
      if (FATAL.includes(code)) {
        console.error(`cardref: ${details}`);
        return this.#tell({ kind: "exit", status: 1 });
      }
      // grpc-js puts the time of day into some messages.
      const cause = details.replace(/ \(\d{4}-[^)]*Z\)/, "");
      if (cause !== reported) {
        console.error(`cardref: no stream to ${this.#referee.address} (${cause}): trying again`);
        reported = cause;
      }
      await sleep(delay * (0.8 + 0.4 * Math.random()));
      delay = Math.min(2 * delay, LAST_DELAY_MS);
    }
  }

  /** Plays one stream to its end. */
  async #stream(hello: Hello): Promise<StatusObject> {
    const number = Atomics.load(this.#openStream, 0);
    const stream = this.#referee.open();
    const outbox = new Outbox(stream);
    outbox.send({ hello: this.#leaving ? { ...hello, capacity: 0 } : hello });
    stream.on("data", (bytes: Buffer) => {
      this.#outbox = outbox;
      this.#tell({ kind: "response", stream: number, bytes });
    });
    // The status says all that the error does.
    stream.on("error", () => {});
    const ending = await new Promise<StatusObject>((resolve) => stream.on("status", resolve));
    // The status can overtake the last responses.
    while (stream.read() !== null) {}
    return ending;
  }

  #tell(message: ToWorker): void {
    this.#worker.postMessage(message);
  }

  #hear(message: FromWorker): void {
    if (message.stream !== Atomics.load(this.#openStream, 0)) return;
    if (message.kind === "answer") {
      this.#outbox?.add(message.answer);
    } else {
      this.#outbox?.flush();
    }
  }

  #leave(): void {
    if (this.#leaving) process.exit(1);
    if (!this.#outbox) process.exit(0);
    this.#leaving = true;
    console.error("cardref: leaving after the running matches; interrupt again to stop now");
    this.#outbox.send({ capacity: 0 });
  }
}
