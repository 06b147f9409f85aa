// Every run in the store, newest first.

import { botName, counted, el } from "./dom.js";
import { runTitle, showPage, topBar } from "./frame.js";
import { moment, PagedList } from "./lists.js";
import { describeRun, stateBadge } from "./standings.js";

const REFRESH_MILLISECONDS = 5000;

function runCard(run) {
  const single = run.format === "table" && run.matches === 1 && run.state === "finished";
  return el(
    "li",
    el(
      "a.panel",
      { href: single ? `/matches/${run.id}-1` : `/tournaments/${run.id}` },
      el("h2", botName(runTitle(run)), stateBadge(run)),
      el("p.dim", describeRun(run)),
      el("p", el("b", counted(run.matches, "match", "matches")), el("span.dim", moment(run.created_ms))),
    ),
  );
}

export function homePage() {
  const empty = "Nothing has been played yet. Start with cardref match or cardref tournament run.";
  const runs = new PagedList("/api/runs", (items) => el("ul.runs", items.map(runCard)), empty);
  showPage("", "Tournaments", topBar({ extras: [el("a.button", { href: "/sign-in" }, "Sign in")] }), el("main.sheet", el("h1", "Tournaments and matches"), runs.element));
  runs.refresh();
  setInterval(() => document.hidden || runs.refresh(), REFRESH_MILLISECONDS);
}
