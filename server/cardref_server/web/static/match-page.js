// One match, live or stored. These handlers take its feed's events.

import { el } from "./dom.js";
import { badge, runTitle, showPage, topBar } from "./frame.js";
import { Player } from "./player.js";
import { Reel } from "./reel.js";
import { scoreCard, verdict } from "./table.js";

const SEALED = "The moves are shown once this deal has been played from every seat.";
const UNPLAYED = "It was forfeited before the deal, so there are no moves.";

export function matchPage(onReveal) {
  let reel, player, bar;
  return {
    start(start) {
      const { run, id, title, goal, live, rulings = [] } = start;
      reel = new Reel(start);
      player = new Player(reel, player);
      bar = topBar({
        home: Boolean(run),
        trail: [run && el("a", { href: `/tournaments/${run.id}` }, runTitle(run)), `Match ${id}`],
        extras: [el("span.dim", `${title}, ${goal}`), live && badge("live"), rulings.map((text) => el("span.bad.ruling", { title: text }, text))],
      });
      showPage("at-table", `Match ${id}`, bar, player.element);
    },
    frames(changes) {
      reel.add(changes);
      player.refresh();
    },
    level: () => player.refresh(true),
    end(end) {
      const { id, sealed, live } = reel.start;
      reel.end = end;
      if (!reel.frames.length) {
        player.close();
        const words = el("p.dim", sealed ? SEALED : UNPLAYED);
        showPage("at-table", `Match ${id}`, bar, el("main.result-only", scoreCard(verdict(end), end.seats), words));
        return;
      }
      player.refresh();
      if (live) bar.querySelector(".badge").replaceWith(badge("finished"));
      if (live && end.revealed) onReveal();
    },
  };
}
