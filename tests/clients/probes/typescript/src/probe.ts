/** A bot that does what the match id says. See tests/clients/test_stream.py. */

import type { Bot, UnoEvent, UnoHeartsEvent } from "cardref";

function report(events: (UnoEvent | UnoHeartsEvent)[] = []): void {
  const rounds = events.map(({ kind }) => kind?.$case === "roundStarted" && kind.value.round);
  console.log(["rounds", ...rounds].join(" "));
}

export default {
  version: "probe",
  newPlayer({ matchId, seed }) {
    if (matchId === "no-player") throw new Error("no luck");
    let next = seed;
    return {
      choose({ game }) {
        if (matchId === "error") return Promise.reject(`no luck${"é".repeat(1_000_000)}`);
        if (matchId === "crash") throw new Error("no luck");
        while (matchId === "hang");
        if (matchId === "events") report(game?.value.events);
        return next++;
      },
      end({ game }) {
        if (matchId === "crash") throw new Error("no luck");
        report(game?.value.events);
      },
    };
  },
} satisfies Bot;
