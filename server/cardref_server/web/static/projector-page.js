// For a big screen, with nobody at the keyboard: the standings, and one round after another.
// It shows a live match's current round if there is one, and otherwise the last round of a recent match.

import { bracket } from "./charts.js";
import { botName, el, fill } from "./dom.js";
import { fetchJson, listen } from "./feed.js";
import { badge, runTitle, showPage } from "./frame.js";
import { dwell, Reel } from "./reel.js";
import { followRun } from "./run-feed.js";
import { describeRun, progress, standingsTable, stateBadge } from "./standings.js";
import { Table } from "./table.js";

const ROWS_ON_SCREEN = 12;
const SPEED = 1.2;
const PAUSE_MILLISECONDS = 1500;
const TURN_PAGE_MILLISECONDS = 10000;
const STUCK_MILLISECONDS = 30000;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Returns whether the round was shown to its end.
async function showRound(id, screen, label) {
  let reel, level, failed;
  const close = listen(`/api/matches/${id}/feed`, {
    trouble: (words) => (failed ||= words),
    start: (start) => (reel = new Reel(start)),
    frames: (changes) => reel.add(changes),
    level: () => (level = true),
    end: (end) => (reel.end = end),
  });
  const until = async (ready) => {
    const deadline = Date.now() + STUCK_MILLISECONDS;
    while (!ready() && !failed && Date.now() < deadline) await sleep(100);
    return ready();
  };
  try {
    if (!(await until(() => level || reel?.end)) || !reel.frames.length) return false;
    const table = new Table(reel.start);
    for (let index = reel.roundStart(reel.last); ; index++) {
      await until(() => index <= reel.last || reel.end);
      const frame = reel.frames[index];
      if (!frame) return false;
      table.draw(frame, { flight: 450 / SPEED, end: index === reel.last ? reel.end : null });
      if (!table.element.isConnected) fill(screen, table.element);
      const kind = reel.start.live && !reel.end ? "live" : "replay";
      fill(label, badge(kind), `Match ${id.slice(id.indexOf("-") + 1)} · round ${frame.table.round} · ${reel.start.goal}`);
      await sleep(dwell(frame) / SPEED);
      if (frame.headline) return true;
    }
  } finally {
    close();
  }
}

export function projectorPage(id) {
  const screen = el(".screen", el("p.waiting", "Waiting for the first match"));
  const [label, side] = [el("p.now"), el("aside")];
  const seen = new Set();
  let known;
  let page = 0;

  async function next(last) {
    const live = known.live.matches.map((match) => match.id);
    if (live.includes(last)) return last;
    const recent = async () => (await fetchJson(`/api/runs/${id}/matches`)).items.filter((match) => match.played);
    const choices = live.length ? live : (await recent().catch(() => [])).map((match) => match.id);
    if (choices.every((match) => seen.has(match))) seen.clear();
    return choices.find((match) => !seen.has(match));
  }

  async function direct() {
    for (let last; ; ) {
      const match = await next(last);
      seen.add(match);
      last = match && (await showRound(match, screen, label)) ? match : null;
      await sleep(PAUSE_MILLISECONDS);
    }
  }

  function drawSide() {
    const { run, live, board } = known;
    const pages = Math.ceil(board.rows.length / ROWS_ON_SCREEN) || 1;
    const shown = page % (pages + Boolean(board.bracket));
    const open = board.bracket?.find((table) => !table.through.length) ?? board.bracket?.at(-1);
    fill(
      side,
      el("h1", botName(runTitle(run)), stateBadge(run, live)),
      el("p.dim", describeRun(run)),
      progress(run, board),
      shown < pages
        ? standingsTable(id, board.rows, shown * ROWS_ON_SCREEN, ROWS_ON_SCREEN)
        : bracket(board.bracket, run.seats, open.round),
    );
  }

  followRun(id, (news, changed) => {
    known = news;
    drawSide();
    if (changed !== "all") return;
    showPage("projector", runTitle(news.run), el("main", label, screen), side);
    setInterval(() => {
      page++;
      drawSide();
    }, TURN_PAGE_MILLISECONDS);
    direct();
  });
}
