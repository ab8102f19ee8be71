// The Stop and SessionEnd hook. Any output, or any exit code but 0, would disturb the user's work.
import { capture } from "./lib/capture.ts";
import { readPayload } from "./lib/claude/payload.ts";
import { causeOf, log } from "./lib/files.ts";

try {
  capture(await readPayload());
} catch (error) {
  log("error", causeOf(error));
}
// Stdin may still be open, which would keep the process alive.
process.exit(0);
