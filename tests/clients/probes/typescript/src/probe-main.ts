import { run } from "cardref";

run(new URL(`./${process.argv[2]}.js`, import.meta.url));
