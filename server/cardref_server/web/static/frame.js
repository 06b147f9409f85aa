// What surrounds every page: the bar at the top, and a place for trouble.

import { el, fill, notice } from "./dom.js";

const trouble = el(".trouble");

export function showTrouble(words) {
  fill(trouble, words && notice(words));
  if (!trouble.isConnected) document.body.append(trouble);
}

export const badge = (words, kind = words) => el("span.badge", { "data-kind": kind }, words);

export function topBar({ home = true, trail = [], extras = [] }) {
  const logo = el(home ? "a.logo" : "span.logo", home && { href: "/" }, el("i"), el("i"), el("span", "cardref"));
  return el("header.bar", logo, el("nav", trail.filter(Boolean).map((part) => el("span", part))), el(".extras", extras));
}

export function showPage(kind, title, ...parts) {
  document.title = `${title} · cardref`;
  document.body.className = kind;
  fill(document.body, ...parts, trouble);
}

// A run from `cardref match` has no name of its own.
export const runTitle = (run) => (run.kind === "tournament" ? run.name : run.bots.join(" · "));
