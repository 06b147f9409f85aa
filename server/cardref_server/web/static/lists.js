// Lists that come a page at a time, and the list of matches.

import { botName, el, fill, notice } from "./dom.js";
import { fetchJson } from "./feed.js";

export function pager(previous, next, labels = ["Newer", "Older"]) {
  if (!previous && !next) return null;
  const button = (act, label) => el("button", { disabled: !act, onclick: act }, label);
  return el(".pager", button(previous, labels[0]), button(next, labels[1]));
}

export class PagedList {
  element = el(".paged");
  #cursors = [null];
  #shown = "";
  #loads = 0;

  constructor(path, draw, empty) {
    Object.assign(this, { path, draw, empty, query: {} });
  }

  // Only the first page changes by itself.
  refresh() {
    if (this.#cursors.length === 1) this.#load(this.#cursors);
  }

  filter(query) {
    this.query = query;
    this.#load([null]);
  }

  async #load(cursors) {
    this.#cursors = cursors;
    const load = ++this.#loads;
    const query = new URLSearchParams({ ...this.query, ...(cursors.at(-1) && { before: cursors.at(-1) }) });
    const page = await fetchJson(`${this.path}?${query}`).catch((error) => ({ error: error.message }));
    const text = JSON.stringify(page);
    if (load !== this.#loads || text === this.#shown) return;
    this.#shown = text;
    if (page.error) return fill(this.element, notice(page.error));
    const newer = cursors.length > 1 && (() => this.#load(cursors.slice(0, -1)));
    const older = page.before && (() => this.#load([...cursors, page.before]));
    fill(this.element, page.items.length ? this.draw(page.items) : el("p.empty", this.empty), pager(newer, older));
  }
}

export const moment = (milliseconds) =>
  new Date(milliseconds).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

export function matchRow(id, seats, aside, own) {
  const places = seats.map(({ bot, score, rank, faults, forfeited }) =>
    el(
      "span.place",
      { "data-won": rank === 1 && !forfeited, "data-own": bot === own },
      botName(bot),
      el("span", score),
      (forfeited || faults > 0) && el("span.bad", forfeited ? "forfeit" : `${faults} ⚠`),
    ),
  );
  const number = el("span.dim", `#${id.slice(id.indexOf("-") + 1)}`);
  return el("li", el("a.match", { href: `/matches/${id}` }, number, el("span.places", places), el("span.dim.when", aside)));
}

export function matchList(run, own) {
  const row = ({ id, seats, played, voided, ended_ms }) =>
    matchRow(id, seats.toSorted((one, other) => one.rank - other.rank), voided ? "void" : played ? moment(ended_ms) : "not played", own);
  return new PagedList(`/api/runs/${run}/matches`, (matches) => el("ol.matches", matches.map(row)), "No matches.");
}
