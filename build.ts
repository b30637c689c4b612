// `bun run build` finds this file. It cannot be a script in package.json: with one named
// "build", `npm install -g GIT_URL` fails.
import "./scripts/build.ts";
