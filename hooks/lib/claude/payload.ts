// What Claude Code sends to a hook on stdin. Every field is optional there, since older clients lack most.
import { isFields, label, parseJson } from "../text/fields.ts";

export interface Payload {
  event: string;
  /** Why a session started, such as `startup` or `compact`. */
  source: string | null;
  session: string | null;
  promptId: string | null;
  model: string | null;
  transcript: string | undefined;
  cwd: string | undefined;
  reply: string | undefined;
}

const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;
const STDIN_WAIT_MS = 2000;

export async function readPayload(): Promise<Payload> {
  const json = await readStdin();
  if (!json) throw new Error("no payload arrived on stdin");
  const fields = parseJson(json);
  if (!isFields(fields)) throw new Error(`the payload is not ${fields === undefined ? "JSON" : "a JSON object"}`);
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return {
    event: text(fields.hook_event_name) ?? "Stop",
    source: label(fields.source),
    session: label(fields.session_id),
    promptId: label(fields.prompt_id),
    model: label(fields.model),
    transcript: text(fields.transcript_path),
    cwd: text(fields.cwd),
    reply: text(fields.last_assistant_message),
  };
}

/** If stdin stays open, what arrived in time is the payload. Bun.stdin.text() would give us none of it. */
async function readStdin(): Promise<string> {
  const reader = Bun.stdin.stream().getReader();
  const deadline = setTimeout(() => reader.cancel(), STDIN_WAIT_MS);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > MAX_PAYLOAD_BYTES) throw new Error(`skipped a payload of over ${MAX_PAYLOAD_BYTES} bytes`);
    chunks.push(read.value);
  }
  clearTimeout(deadline);
  return Buffer.concat(chunks).toString().trim();
}
