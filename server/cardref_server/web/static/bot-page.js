// One bot in one run: its figures, its rating, its opponents and its matches.

import { colours, percent, ratingChart, signed } from "./charts.js";
import { botName, count, counted, duration, el, fill } from "./dom.js";
import { fetchJson } from "./feed.js";
import { badge, runTitle, showPage, showTrouble, topBar } from "./frame.js";
import { matchList } from "./lists.js";
import { followRun } from "./run-feed.js";
import { botAddress, panel } from "./standings.js";

function figures(row) {
  const figure = (label, value, bad) => el(".panel", el("span.dim", label), el(bad ? "b.bad" : "b", value));
  return el(
    ".figures",
    figure("Place", row.place),
    figure("Rating", [signed(row.rating), el("small", ` ±${Math.round((row.rating_high - row.rating_low) / 2)}`)]),
    figure("Matches", count(row.matches)),
    figure("Won", percent(row.win_rate)),
    figure("Faults", count(row.faults), row.faults),
    figure("Forfeits", count(row.forfeits), row.forfeits),
    figure("Thinking, a move", duration(row.mean_think_time)),
  );
}

function opponents(run, row) {
  const line = ({ bot, label, share, met }) =>
    el(
      "li",
      { title: counted(met, "match", "matches") },
      el("a", { href: botAddress(run, bot) }, botName(label)),
      el(".share", { "--share": `${100 * share}%`, "data-ahead": `${share >= 0.5}` }),
      el("b", percent(share)),
    );
  return el("ol.opponents", row.opponents.map(line));
}

export function botPage(id, bot) {
  const versions = el(".versions");
  const matches = matchList(id, bot);
  matches.query = { bot };
  const onchange = ({ target }) => matches.filter(target.checked ? { bot, faults: 1 } : { bot });
  const filter = el("label", el("input", { type: "checkbox", onchange }), " Only with faults");

  function draw(rows, board) {
    const charts = rows.map(() => el("div"));
    const version = (row, at) => [
      el("p.dim", row.version ? `Version ${row.version}` : "It has not played yet."),
      figures(row),
      el(
        ".pair",
        panel("Rating over time", "With its 95% interval.", charts[at]),
        panel("Against the leaders", "How often it finished ahead.", opponents(id, row)),
      ),
    ];
    fill(versions, rows.length ? rows.map(version) : el("p.empty", "No bot of that name has played here."));
    rows.forEach((row, at) => fill(charts[at], ratingChart([row.history], colours(board.rows), charts[at].clientWidth)));
  }

  followRun(id, ({ run, board }, changed) => {
    if (changed === "all") {
      const trail = [el("a", { href: `/tournaments/${id}` }, botName(runTitle(run))), botName(bot)];
      const withdrawn = board.rows.some((row) => row.bot === bot && row.withdrawn) && badge("withdrawn");
      const sheet = el("main.sheet", el("div", el("h1", botName(bot), withdrawn), versions), panel("Matches", filter, matches.element));
      showPage("", bot, topBar({ trail }), sheet);
    }
    if (changed === "live" || changed === "run") return;
    fetchJson(`/api/runs/${id}/bot?${new URLSearchParams({ bot })}`).then(
      (rows) => draw(rows, board),
      (error) => showTrouble(error.message),
    );
    matches.refresh();
  });
}
