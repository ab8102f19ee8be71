// What Claude Code sends a hook on stdin. Every field is optional, since older clients lack most.
import { isFields, label } from "./text.ts";

const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;
const STDIN_WAIT_MS = 2000;

export interface Payload {
  event: string;
  session: string | null;
  promptId: string | null;
  model: string | null;
  transcript: string | undefined;
  cwd: string | undefined;
  reply: string | undefined;
}

export async function readPayload(): Promise<Payload> {
  let fields: unknown;
  const json = await readStdin();
  try {
    fields = JSON.parse(json);
  } catch {
    // The parser's own message would quote the input.
    throw new Error(json ? "the payload is not JSON" : "no payload arrived on stdin");
  }
  if (!isFields(fields)) throw new Error("the payload is not a JSON object");
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const payload = {
    event: text(fields.hook_event_name) ?? "Stop",
    session: label(fields.session_id),
    promptId: label(fields.prompt_id),
    model: label(fields.model),
    transcript: text(fields.transcript_path),
    cwd: text(fields.cwd),
    reply: text(fields.last_assistant_message),
  };
  if (!payload.transcript && payload.reply === undefined) throw new Error("the payload has no reply and no transcript");
  return payload;
}

/** If stdin stays open, whatever arrived in time is the payload. */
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
