// Follows a run. A hidden tab gives up its place among the spectators.

import { listen } from "./feed.js";
import { showTrouble } from "./frame.js";

// Calls `draw({run, live, board}, changed)` once all three are known, and whenever one changes.
export function followRun(id, draw) {
  const known = {};
  const take = (part) => (content) => {
    const first = !known.board;
    known[part] = content;
    if (known.board) draw(known, first ? "all" : part);
  };
  const handlers = { trouble: showTrouble, run: take("run"), live: take("live"), board: take("board") };
  const open = () => listen(`/api/runs/${id}/feed`, handlers);
  let close = open();
  document.addEventListener("visibilitychange", () => {
    close();
    if (!document.hidden) close = open();
  });
  addEventListener("resize", () => known.board && draw(known, "size"));
}
