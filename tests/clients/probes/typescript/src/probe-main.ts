import { run } from "cardref";

run(new URL(`./${process.argv[2] ?? "probe"}.js`, import.meta.url));
