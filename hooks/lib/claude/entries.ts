// What one line of a transcript means to us.
import { type Fields, isFields, type Line, label, parseJson } from "../text.ts";

export interface Entry {
  kind:
    | "prompt"
    | "scheduled"
    | "command"
    | "notification"
    | "summary"
    | "queued"
    | "reply"
    | "instructions"
    | "lost"
    | "other";
  text: string;
  time: number | null;
  uuid: string | null;
  /** Only newer clients mark where a turn starts. */
  turnId: string | null;
  promptId: string | null;
  session: string | null;
  model: string | null;
  cwd: unknown;
  entrypoint: unknown;
}

const HEAD_BYTES = 400;
const TAIL_BYTES = 1000;

// Most bytes are in lines whose first fields show that they hold nothing for us.
const OTHER_TYPE = /^\{"type":"(?!user"|assistant"|attachment")/;
const TOOL_OR_SUBAGENT = /"isSidechain":true|"type":"(?:tool_result|progress)"/;
const OTHER_ATTACHMENT = /"attachment":\{"type":"(?!queued_command|instructions|session_context)/;
const STARTS_WITHOUT_TEXT = /"content":\[\{"type":"(?:tool_use|thinking)"/;

const COMMAND_TAG = /^\s*<(?:command-|local-command-|bash-)/;
const WRITTEN_BY_CLAUDE =
  /^\s*(?:Implement the following plan:\n|Another Claude session sent a message|This session is being continued from|<(?:teammate|cross-session|agent)-message\b)/;

/** Nothing for a line that is irrelevant, and a `lost` entry for one that is malformed or too long. */
export function readEntry({ bytes, terminated, tooLong }: Line): Entry | undefined {
  if (tooLong) return lostEntry(bytes);
  if (terminated && isNoise(bytes)) return undefined;
  const line = parseJson(bytes.toString().trim() || "{}");
  if (!isFields(line)) return lostEntry(bytes);
  return line.isSidechain === true ? undefined : toEntry(line, ...classify(line));
}

function isNoise(bytes: Buffer): boolean {
  const head = bytes.toString("latin1", 0, HEAD_BYTES);
  const looksLikeNoise =
    TOOL_OR_SUBAGENT.test(head) ||
    OTHER_TYPE.test(head) ||
    OTHER_ATTACHMENT.test(head) ||
    (STARTS_WITHOUT_TEXT.test(head) && !bytes.includes('"text"'));
  // After a crash, the next prompt can be glued to a half-written line.
  return looksLikeNoise && !bytes.includes('"turnPromptId"', -TAIL_BYTES);
}

/** If the lost line began a turn, the replies after it must not join the turn before. */
function lostEntry(bytes: Buffer): Entry {
  const tail = bytes.subarray(-TAIL_BYTES).toString();
  const found = tail.matchAll(/"(turnPromptId|timestamp|sessionId|cwd|entrypoint)":"([^"]+)"/g);
  return toEntry(Object.fromEntries(found.map(([, name, value]) => [name, value])), "lost", "");
}

function toEntry(line: Fields, kind: Entry["kind"], text: string): Entry {
  const model = isFields(line.message) ? line.message.model : null;
  return {
    kind,
    text,
    time: Date.parse(label(line.timestamp) ?? "") || null,
    uuid: label(line.uuid),
    turnId: label(line.turnPromptId),
    promptId: label(line.promptId),
    session: label(line.sessionId),
    model: label(model),
    cwd: line.cwd,
    entrypoint: line.entrypoint,
  };
}

function classify(line: Fields): [kind: Entry["kind"], text: string] {
  const { content, model } = isFields(line.message) ? line.message : ({} as Fields);
  // Claude Code writes the synthetic ones itself, as after an API error.
  if (line.type === "assistant") return [model === "<synthetic>" ? "other" : "reply", textOf(content)];
  if (line.type === "user") return [userKind(line, content), typedText(line, content)];
  const attachment = line.type === "attachment" && isFields(line.attachment) ? line.attachment : {};
  if (attachment.type === "instructions") return ["instructions", JSON.stringify(attachment.files ?? "")];
  // It follows the instructions, and comes even when there are none.
  if (attachment.type === "session_context") return ["instructions", ""];
  const typed = attachment.type === "queued_command" && userKind(attachment, attachment.prompt) === "prompt";
  return typed ? ["queued", typedText(attachment, attachment.prompt)] : ["other", ""];
}

function userKind(line: Fields, content: unknown): Entry["kind"] {
  const text = textOf(content);
  const origin = (isFields(line.origin) && line.origin.kind) || "human";
  if (line.isCompactSummary) return "summary";
  if (line.turnOrigin === "scheduled") return "scheduled";
  if (origin === "task-notification" || text.startsWith("<task-notification>")) return "notification";
  const isToolResult = Array.isArray(content) && content.some((block) => block?.type === "tool_result");
  if (line.isMeta || isToolResult || text.startsWith("[Request interrupted")) return "other";
  return origin !== "human" || COMMAND_TAG.test(text) ? "command" : "prompt";
}

/** A plan or a teammate's message starts a turn like a prompt, but Claude wrote its words. */
function typedText(line: Fields, content: unknown): string {
  const text = textOf(content);
  return line.planContent || WRITTEN_BY_CLAUDE.test(text) ? "" : text;
}

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  const texts = content.map((block) => block?.type === "text" && block.text);
  return texts.filter((text) => text && typeof text === "string").join("\n\n");
}
