import type { Answer, PlayRequest } from "./generated/cardref/v1/referee.js";
import type { Stream } from "./referee.js";

/** How long an answer waits for the rest of its batch. */
const LINGER_MS = 2;
/** These two keep a message under the referee's limit of 1 MiB. */
const MAX_ANSWERS = 1024;
const MAX_ERROR_LENGTH = 200;

/** The sending half of one stream. It gathers answers into few messages, and lets none wait long. */
export class Outbox {
  readonly #stream: Stream;
  #answers: Answer[] = [];
  #timer?: NodeJS.Timeout;

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  send(request: Partial<PlayRequest>): void {
    this.#stream.write({ answers: [], ...request });
  }

  add(answer: Answer): void {
    const count = this.#answers.push({ ...answer, error: answer.error.slice(0, MAX_ERROR_LENGTH) });
    if (count === 1) {
      this.#timer = setTimeout(() => this.flush(), LINGER_MS);
    } else if (count === MAX_ANSWERS) {
      this.flush();
    }
  }

  flush(): void {
    clearTimeout(this.#timer);
    if (this.#answers.length > 0) {
      this.send({ answers: this.#answers.splice(0) });
    }
  }
}
