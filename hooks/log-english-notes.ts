// The Stop and SessionEnd hook. Any output, or any exit code but 0, would disturb the user's work.
import { capture } from "./lib/capture.ts";
import { readPayload } from "./lib/claude/payload.ts";
import { causeOf } from "./lib/errors.ts";
import { log } from "./lib/log.ts";

try {
  await capture(await readPayload());
} catch (error) {
  log("error", causeOf(error));
}
// Stdin may still be open, which would keep the process alive.
process.exit(0);
