/** A parallel bot that answers only once three turns are waiting, as batched inference would. */

import type { Bot } from "cardref";

const waiting: (() => void)[] = [];

export default {
  version: "probe",
  parallel: true,
  newPlayer: ({ seed }) => ({
    choose: () =>
      new Promise<number>((resolve) => {
        if (waiting.push(() => resolve(seed)) === 3) {
          for (const answer of waiting.splice(0)) answer();
        }
      }),
  }),
} satisfies Bot;
