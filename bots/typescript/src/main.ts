import { run } from "cardref";

run(new URL("./bot.js", import.meta.url));
