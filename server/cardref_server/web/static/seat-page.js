// A person's seat. The server lists the choices; this narrows them down click by click.

import { suitMark } from "./cards.js";
import { el, fill } from "./dom.js";
import { fetchJson, listen } from "./feed.js";
import { showPage, showTrouble, topBar } from "./frame.js";
import { MoveList } from "./moves.js";
import { dwell, Reel } from "./reel.js";
import { Table } from "./table.js";

const SPEEDS = { Relaxed: 0.7, Normal: 1.2, Quick: 3, Instant: Infinity };

export function seatPage(path) {
  let reel, table, moves, index, timer;
  let question = null;
  let picked = [];
  const round = el("span.dim");
  const speed = el(
    "select",
    { "aria-label": "Speed", onchange: () => sessionStorage.setItem("speed", speed.value) },
    Object.keys(SPEEDS).map((name) => el("option", name)),
  );
  speed.value = sessionStorage.getItem("speed") ?? "Normal";

  function draw(flying) {
    const frame = reel.frames[index];
    const current = index === reel.last;
    const end = current ? reel.end : null;
    const asking = current && question;
    const replay = end && el(".actions", el("a.button.main", { href: `/matches/${reel.start.id}` }, "Replay with every hand open"));
    const flight = flying ? 450 / Math.max(1, SPEEDS[speed.value]) : 0;
    table.draw(frame, { seat: reel.start.seat, flight, end, actions: asking ? actions() : replay });
    if (asking) offerCards();
    moves.show(index, reel.start.seat);
    fill(round, `Round ${frame.table.round}`);
  }

  // The other seats' moves arrive together, and are shown one by one.
  function advance() {
    timer = null;
    if (index === reel.last) return;
    index++;
    draw(true);
    timer = setTimeout(advance, dwell(reel.frames[index]) / SPEEDS[speed.value]);
  }

  function catchUp() {
    if (index === undefined) {
      // A fresh game is shown from its deal; a reload goes straight to where it stands.
      const fresh = reel.frames.every((frame, at) => at === reel.last || frame.turn !== reel.start.seat);
      index = (fresh ? 0 : reel.last) - 1;
    }
    if (index === reel.last) draw(false);
    else if (!timer) advance();
  }

  async function pick(choices) {
    picked = choices;
    if (choices.length !== 1) return draw(false);
    const { id } = question;
    question = null;
    draw(false);
    const { card } = choices[0];
    table.room.querySelector(`.near [data-card="${card}"]`)?.parentElement.classList.add("sent");
    await fetchJson(`${path}/${id}/${choices[0].index}`, { method: "POST" }).catch(startAgain);
  }

  function actions() {
    const { deck } = table;
    const open = picked.length ? picked : question.choices.filter((choice) => !choice.card);
    const suits = [...new Set(open.map((choice) => choice.suit))];
    const naming = suits.length > 1;
    const suitButton = (suit) =>
      el(
        "button.suit",
        { "data-suit": suit, onclick: () => pick(open.filter((choice) => choice.suit === suit)) },
        suitMark(suit),
        deck.suits[suit],
      );
    const button = (choice) =>
      el(choice.label.endsWith("!") ? "button.main" : "button", { onclick: () => pick([choice]) }, deck.words(choice.label));
    const words = picked[0]?.card ? (naming ? `Play [${picked[0].card}] as` : `[${picked[0].card}] leaves you one card`) : question.words;
    return el(
      ".actions",
      el("p", { role: "status" }, deck.words(words)),
      naming ? suits.map(suitButton) : open.map(button),
      picked.length > 0 && el("button.quiet", { onclick: () => pick([]) }, "Back"),
    );
  }

  function offerCards() {
    const offer = (place, label, choices) =>
      place.append(el("button.offer", { "aria-label": label, onclick: () => pick(choices) }));
    const hand = table.room.querySelector(".near .hand");
    hand.classList.toggle("choosing", question.choices.some((choice) => choice.card || choice.pile));
    for (const card of hand.querySelectorAll(".card")) {
      const choices = question.choices.filter((choice) => choice.card === card.dataset.card);
      if (choices.length) offer(card.parentElement, card.ariaLabel, choices);
      card.parentElement.classList.toggle("picked", picked[0]?.card === card.dataset.card);
    }
    const fromPile = question.choices.filter((choice) => choice.pile);
    if (fromPile.length) offer(table.room.querySelector(".pile"), "The draw pile", fromPile);
  }

  const handlers = {
    trouble: showTrouble,
    start(start) {
      clearTimeout(timer);
      [reel, table, index, timer] = [new Reel(start), new Table(start), undefined, null];
      moves = new MoveList(reel, table.deck, () => null);
      const bar = topBar({ home: false, trail: [`${start.title}, ${start.goal}`], extras: [round, speed] });
      showPage("at-table seated", start.title, bar, el("main.player", table.element, el("aside", moves.element)));
    },
    frames: (changes) => reel.add(changes),
    question(asked) {
      const answered = question === null && asked === null && index === reel?.last;
      question = asked && { ...asked, choices: asked.choices.map((choice, at) => ({ ...choice, index: at })) };
      picked = [];
      if (reel?.frames.length && !answered) catchUp();
    },
    end(end) {
      [reel.end, question] = [end, null];
      if (reel.frames.length) catchUp();
    },
  };

  let close = listen(`${path}/feed`, handlers);

  function startAgain() {
    close();
    close = listen(`${path}/feed`, handlers);
  }

  addEventListener("keydown", ({ key }) => key === "Escape" && question && pick([]));
}
