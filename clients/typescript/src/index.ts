/**
 * Connects a bot to a cardref referee: export a `Bot` from a module, and pass that module to `run`.
 *
 * The client holds no rules. Each turn lists the legal actions, and the bot picks one.
 */

export type { Bot, Player } from "./bot.js";
export { run } from "./connection.js";
export type {
  Clock,
  MatchEnd,
  MatchStart,
  SeatResult,
  Turn,
} from "./generated/cardref/v1/referee.js";
export * from "./generated/cardref/v1/table.js";
export * from "./generated/cardref/v1/uno.js";
export * from "./generated/cardref/v1/uno_hearts.js";
