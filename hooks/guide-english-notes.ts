// The SessionStart and UserPromptSubmit hook. If anything is wrong, it says nothing and lets the
// prompt through.
import { readPayload } from "./lib/claude/payload.ts";
import { causeOf, log } from "./lib/files.ts";
import { guide } from "./lib/guide.ts";

try {
  const answer = guide(await readPayload());
  if (answer) console.log(JSON.stringify(answer));
} catch (error) {
  log("error", causeOf(error));
}
// Stdin may still be open, which would keep the process alive.
process.exit(0);
