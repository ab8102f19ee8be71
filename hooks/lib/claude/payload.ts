// What Claude Code gives a hook: the payload on stdin, and who is typing in the environment.
// Every field is optional. The variables that tell a script are undocumented.
import { isFields, label, parseJson } from "../text.ts";
import type { TurnRow } from "../turn.ts";

export interface Payload {
  event: string;
  /** Why a session started, such as `startup` or `compact`. */
  source: string | null;
  session: string | null;
  promptId: string | null;
  model: string | null;
  transcript: string | null;
  cwd: string | null;
  prompt: string;
  reply: string;
}

const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;
const STDIN_WAIT_MS = 2000;

export async function readPayload(): Promise<Payload> {
  const json = await readStdin();
  if (!json) throw new Error("no payload arrived on stdin");
  const fields = parseJson(json);
  if (fields === undefined) throw new Error("the payload is not JSON");
  if (!isFields(fields)) throw new Error("the payload is not a JSON object");
  const text = (value: unknown): string => (typeof value === "string" ? value : "");
  return {
    event: text(fields.hook_event_name) || "Stop",
    source: label(fields.source),
    session: label(fields.session_id),
    promptId: label(fields.prompt_id),
    model: label(fields.model),
    transcript: text(fields.transcript_path) || null,
    cwd: text(fields.cwd) || null,
    prompt: text(fields.prompt),
    reply: text(fields.last_assistant_message),
  };
}

/**
 * If stdin stays open, what arrived in time is the payload. Bun.stdin.text() would give us none of
 * it.
 */
async function readStdin(): Promise<string> {
  const reader = Bun.stdin.stream().getReader();
  const deadline = setTimeout(() => reader.cancel(), STDIN_WAIT_MS);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > MAX_PAYLOAD_BYTES) {
      throw new Error(`skipped a payload of over ${MAX_PAYLOAD_BYTES} bytes`);
    }
    chunks.push(read.value);
  }
  clearTimeout(deadline);
  return Buffer.concat(chunks).toString().trim();
}

/** `claude -p` and the SDKs, with the editors that are built on them. */
export const attendedAt = (entrypoint: unknown): 0 | null =>
  typeof entrypoint === "string" && entrypoint.startsWith("sdk-") ? 0 : null;

/** For the run that started this hook. */
export function attendedNow(): TurnRow["attended"] {
  if (process.env.ENGLISH_NOTES === "on") return 1;
  const entrypoint = process.env.CLAUDE_CODE_ENTRYPOINT;
  // A conversation in the background says that it is unattended, even while a person types in it.
  if (entrypoint === "cli" && process.env.CLAUDE_JOB_DIR) return 1;
  const attended = process.env.CLAUDE_CODE_SESSION_ATTENDED;
  if (attended) return attended === "0" ? 0 : 1;
  return attendedAt(entrypoint);
}

/** Users report that VS Code and the desktop app do not show a hook's `systemMessage`. */
export const showsMessages = (): boolean =>
  !/^claude-(?:vscode|desktop)/.test(process.env.CLAUDE_CODE_ENTRYPOINT ?? "");
