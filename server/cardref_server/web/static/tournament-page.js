// One run: progress, standings, charts and matches, kept up to date.

import { bracket, colours, heatMap, ratingChart } from "./charts.js";
import { botName, count, el, fill } from "./dom.js";
import { runTitle, showPage, topBar } from "./frame.js";
import { matchList, matchRow, pager } from "./lists.js";
import { followRun } from "./run-feed.js";
import { describeRun, panel, progress, standingsTable, stateBadge } from "./standings.js";

const ROWS_ON_A_PAGE = 25;
const MOST_LIVE = 6;

export function tournamentPage(id) {
  const [heading, playing, ties, table, chart, heat, ruled, leftOut] = Array.from({ length: 8 }, () => el("div"));
  const matches = matchList(id);
  let first = 0;

  function drawStandings(rows) {
    const turn = (by) => () => {
      first += by;
      drawStandings(rows);
    };
    const more = first + ROWS_ON_A_PAGE < rows.length;
    fill(
      table,
      el(".scrolls", standingsTable(id, rows, first, ROWS_ON_A_PAGE)),
      rows.some((row) => row.group > 1) && el("p.empty", "No match links the groups that the lines divide, so their ratings cannot be compared."),
      pager(first > 0 && turn(-ROWS_ON_A_PAGE), more && turn(ROWS_ON_A_PAGE), ["Higher", "Lower"]),
    );
  }

  function drawLive({ playing: running, matches: tables }) {
    const row = ({ id: match, bots, scores, round }) =>
      matchRow(match, bots.map((bot, at) => ({ bot, score: scores[at] })), `round ${round}`);
    const note = running > MOST_LIVE && `The oldest ${MOST_LIVE} of ${count(running)}.`;
    fill(playing, running > 0 && panel("Playing now", note, el("ol.matches.live", tables.slice(0, MOST_LIVE).map(row))));
  }

  followRun(id, ({ run, live, board }, changed) => {
    if (changed === "all") {
      const sheet = el(
        "main.sheet",
        heading,
        ties,
        panel("Standings", "Where two intervals overlap much, luck may explain the order.", table),
        ruled,
        leftOut,
        el(
          ".pair",
          panel("Ratings over time", "The leaders, by matches played.", chart),
          panel("Head to head", "How often the row finished ahead of the column, in %.", heat),
        ),
        playing,
        panel("Matches", "Winner first, with the scores.", matches.element),
      );
      const projector = el("a.button", { href: `/tournaments/${id}/projector` }, "Projector");
      showPage("", runTitle(run), topBar({ trail: [botName(runTitle(run))], extras: [projector] }), sheet);
    }
    fill(heading, el("h1", botName(runTitle(run)), stateBadge(run, live)), el("p.dim", describeRun(run)), progress(run, board));
    if (changed === "live" || changed === "all") drawLive(live);
    if (changed === "live" || changed === "run") return;
    drawStandings(board.rows);
    const ruling = ({ text, match }) => el("p", match ? el("a", { href: `/matches/${match}` }, text) : text);
    fill(ruled, board.rulings.length > 0 && panel("Rulings", "The standings honour these.", board.rulings.map(ruling)));
    const broken = board.excluded.map((bot, at) => [at > 0 && ", ", botName(bot)]);
    fill(leftOut, broken.length > 0 && panel("Left out", "They did not build or start.", el("p", broken)));
    fill(ties, board.bracket && panel("Bracket", "A point for each opponent beaten in a match.", el(".scrolls", bracket(board.bracket, run.seats))));
    fill(chart, ratingChart(board.history, colours(board.rows), chart.clientWidth));
    fill(heat, el(".scrolls", heatMap(board.rows, board.head_to_head)));
    if (changed !== "size") matches.refresh();
  });
}
