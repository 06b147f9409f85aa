import { inspect } from "node:util";
import type { Bot, Player } from "./bot.js";
import type {
  Answer,
  Backlog,
  MatchEnd,
  MatchStart,
  Turn,
} from "./generated/cardref/v1/referee.js";

/** One seat, and every call into the author's code. No failure of that code gets out. */
export class Seat {
  #player?: Player;
  #whyNoPlayer = "a turn came before its match's start: tell the organiser";
  #backlog: unknown[] = [];
  #last: Promise<void> = Promise.resolve();

  /** Runs a step once the seat's earlier ones are done. */
  inOrder(step: () => Promise<void>): Promise<void> {
    this.#last = this.#last.then(step);
    return this.#last;
  }

  async start(bot: Bot, start: MatchStart): Promise<void> {
    try {
      this.#player = await bot.newPlayer(start);
      this.#whyNoPlayer = "newPlayer returned nothing: return an object with a choose method";
    } catch (error) {
      console.error(error);
      this.#whyNoPlayer = `newPlayer failed: ${describe(error)}`;
    }
  }

  backlog({ game }: Backlog): void {
    this.#backlog = this.#backlog.concat(game?.value.events ?? []);
  }

  async answer(turn: Turn): Promise<Answer> {
    const choice = await this.#choose(turn);
    if (typeof choice === "number") {
      return { turnId: turn.id, index: choice, error: "" };
    }
    console.error(`cardref: match ${turn.matchId}, seat ${turn.seat}: ${choice}`);
    return { turnId: turn.id, index: 0, error: choice };
  }

  async end(end: MatchEnd): Promise<void> {
    if (end.game) this.#prependBacklog(end.game.value);
    try {
      await this.#player?.end?.(end);
    } catch (error) {
      console.error(error);
    }
  }

  /** The index, or why there is none. */
  async #choose(turn: Turn): Promise<number | string> {
    if (!turn.game) return "the turn is of a game that this client does not know: update it";
    if (!this.#player) return this.#whyNoPlayer;
    this.#prependBacklog(turn.game.value);
    const legal = turn.game.value.legal.length;
    try {
      const index = await this.#player.choose(turn);
      if (Number.isInteger(index) && index >= 0 && index < legal) return index;
      return `choose returned ${describe(index)}: return an index under ${legal}, the number of legal actions`;
    } catch (error) {
      console.error(error);
      return `choose failed: ${describe(error)}`;
    }
  }

  #prependBacklog(game: { events: unknown[] }): void {
    if (this.#backlog.length > 0) {
      game.events = this.#backlog.splice(0).concat(game.events);
    }
  }
}

function describe(value: unknown): string {
  return value instanceof Error ? String(value) : inspect(value, { depth: 0 });
}
