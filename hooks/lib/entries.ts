// From the bytes of a Claude Code transcript to lines, and what each line means to us.
import { type Fields, isFields, label } from "./text.ts";

export interface Line {
  /** Without the newline. Of a line that is too long, only the end. */
  bytes: Buffer;
  /** The offset of the next line. */
  end: number;
  terminated: boolean;
  tooLong: boolean;
}

export const MAX_LINE_BYTES: number = 16 * 1024 * 1024;
const NEWLINE = 10;

/** Returns a function to feed with chunks of input, then with nothing at the end. Memory stays bounded. */
export function lineSplitter(visit: (line: Line) => void, offset = 0): (chunk?: Buffer) => void {
  let pieces: Buffer[] = [];
  let start = offset;
  let fed = offset;
  const finish = (last: Buffer, end: number, terminated: boolean): void => {
    const bytes = pieces.length ? Buffer.concat([...pieces, last]) : last;
    visit({ bytes, end, terminated, tooLong: end - start > MAX_LINE_BYTES });
    pieces = [];
    start = end;
  };
  return (chunk) => {
    if (!chunk) return start < fed ? finish(Buffer.alloc(0), fed, false) : undefined;
    let from = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      finish(chunk.subarray(from, at), fed + at + 1, true);
      from = at + 1;
    }
    fed += chunk.length;
    if (fed - start > MAX_LINE_BYTES) pieces = pieces.slice(-1);
    if (from < chunk.length) pieces.push(chunk.subarray(from));
  };
}

export interface Entry {
  kind: "prompt" | "command" | "notification" | "summary" | "queued" | "reply" | "instructions" | "lost" | "other";
  text: string;
  /** NaN if the line has none. */
  time: number;
  uuid: string | null;
  /** Only newer clients mark where a turn starts. */
  turnId: string | null;
  promptId: string | null;
  session: string | null;
  model: string | null;
  cwd: unknown;
}

// Most bytes are in lines whose head shows that they hold nothing for us.
const NOISE =
  /^\{"type":"(?!user"|assistant"|attachment")|"(?:isSidechain":true|type":"(?:tool_result|progress)"|attachment":\{"type":"(?!queued_command|instructions|session_context)|content":\[\{"type":"(tool_use|thinking)")/;
const TURN_MARK = '"turnPromptId"';
const TEXT_MARK = '"text"';
const HEAD_BYTES = 400;
const TAIL_BYTES = 1000;

const NOT_TYPED = /^\s*<(?:command-|local-command-|bash-)/;

/** Nothing for a line that is irrelevant, and a `lost` entry for one that is malformed or too long. */
export function readEntry({ bytes, terminated, tooLong }: Line): Entry | undefined {
  if (!tooLong && terminated && isNoise(bytes)) return undefined;
  try {
    if (tooLong) return lostEntry(bytes);
    const json = bytes.toString().trim();
    const line: unknown = json ? JSON.parse(json) : {};
    if (!isFields(line)) return lostEntry(bytes);
    return line.isSidechain === true ? undefined : toEntry(line, ...classify(line));
  } catch {
    return lostEntry(bytes);
  }
}

function isNoise(bytes: Buffer): boolean {
  const match = NOISE.exec(bytes.toString("latin1", 0, HEAD_BYTES));
  // An assistant line may hold text after its first block.
  const looksLikeNoise = match !== null && !(match[1] && bytes.includes(TEXT_MARK));
  // After a crash, the next prompt can be glued to a half-written line.
  return looksLikeNoise && !bytes.includes(TURN_MARK, Math.max(0, bytes.length - TAIL_BYTES));
}

/** If the lost line began a turn, the replies after it must not join the turn before. */
function lostEntry(bytes: Buffer): Entry {
  const tail = bytes.subarray(-TAIL_BYTES).toString();
  const last = (name: string): string | undefined =>
    [...tail.matchAll(new RegExp(`"${name}":"([^"]+)"`, "g"))].at(-1)?.[1];
  const names = ["turnPromptId", "timestamp", "sessionId", "cwd"];
  return toEntry(Object.fromEntries(names.map((name) => [name, last(name)])), "lost", "");
}

function toEntry(line: Fields, kind: Entry["kind"], text: string): Entry {
  const model = isFields(line.message) ? line.message.model : null;
  return {
    kind,
    text,
    time: typeof line.timestamp === "string" ? Date.parse(line.timestamp) : Number.NaN,
    uuid: label(line.uuid),
    turnId: label(line.turnPromptId),
    promptId: label(line.promptId),
    session: label(line.sessionId),
    model: model === "<synthetic>" ? null : label(model),
    cwd: line.cwd,
  };
}

function classify(line: Fields): [Entry["kind"], string] {
  const content = isFields(line.message) ? line.message.content : undefined;
  if (line.type === "assistant") return ["reply", textOf(content)];
  if (line.type === "user") return [userKind(line, content), textOf(content)];
  const attachment = line.type === "attachment" && isFields(line.attachment) ? line.attachment : {};
  if (attachment.type === "instructions") return ["instructions", JSON.stringify(attachment.files ?? "")];
  // It follows the instructions, and comes even when there are none.
  if (attachment.type === "session_context") return ["instructions", ""];
  const typed = attachment.type === "queued_command" && userKind(attachment, attachment.prompt) === "prompt";
  return typed ? ["queued", textOf(attachment.prompt)] : ["other", ""];
}

function userKind(line: Fields, content: unknown): Entry["kind"] {
  const text = textOf(content);
  const origin = (isFields(line.origin) && line.origin.kind) || "human";
  if (line.isCompactSummary) return "summary";
  if (origin === "task-notification" || text.startsWith("<task-notification>")) return "notification";
  const isToolResult = Array.isArray(content) && content.some((block) => block?.type === "tool_result");
  if (line.isMeta || isToolResult || text.startsWith("[Request interrupted")) return "other";
  return origin !== "human" || (text.includes("<") && NOT_TYPED.test(text)) ? "command" : "prompt";
}

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  let text = "";
  for (const block of content) if (block?.type === "text") text += `${text && "\n\n"}${block.text ?? ""}`;
  return text;
}
