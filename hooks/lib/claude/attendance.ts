// Whether a person or a script sent the prompt. No payload field says, and the variables are undocumented.
import { variable } from "../environment.ts";
import type { TurnRow } from "../turn.ts";

/** `claude -p` and the SDKs, with the editors that are built on them. */
export const attendedAt = (entrypoint: unknown): 0 | null =>
  typeof entrypoint === "string" && entrypoint.startsWith("sdk-") ? 0 : null;

/** For the run that started this hook. */
export function attendedNow(): TurnRow["attended"] {
  if (variable("ENGLISH_NOTES") === "on") return 1;
  const entrypoint = variable("CLAUDE_CODE_ENTRYPOINT");
  // A conversation in the background says that it is unattended, even while a person types in it.
  if (entrypoint === "cli" && variable("CLAUDE_JOB_DIR")) return 1;
  const attended = variable("CLAUDE_CODE_SESSION_ATTENDED");
  if (attended) return attended === "0" ? 0 : 1;
  return attendedAt(entrypoint);
}
