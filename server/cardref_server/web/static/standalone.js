// The script of a page that holds its own match.

import { matchPage } from "./match-page.js";

const match = JSON.parse(document.getElementById("match").textContent);
const handlers = matchPage();
handlers.start(match.start);
if (match.frames.length) handlers.frames(match.frames);
handlers.end(match.end);
