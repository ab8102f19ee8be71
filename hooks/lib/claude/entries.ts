// What one line of a transcript means to us.
import { type Fields, isFields, type Line, label, parseJson } from "../text.ts";

type Kind =
  | "prompt"
  | "scheduled"
  | "command"
  /** Nobody typed it: a subagent's report, or a task's notification. */
  | "report"
  /** A `!command`, or its output. */
  | "shell"
  /** A person's message from a chat channel. */
  | "chat"
  /** The user's `/cd`. */
  | "move"
  | "summary"
  /** Typed while the turn was running. */
  | "queued"
  | "interruption"
  | "reply"
  /** A reply that stopped for a tool. */
  | "tool"
  | "plan"
  | "instructions"
  | "lost"
  | "other";

export interface Entry {
  kind: Kind;
  text: string;
  time: number | null;
  uuid: string | null;
  /** Only newer clients mark where a turn starts. */
  turnId: string | null;
  promptId: string | null;
  session: string | null;
  model: string | null;
  cwd: string | null;
  entrypoint: unknown;
}

const HEAD_BYTES = 400;
const TAIL_BYTES = 1000;

// Most bytes are in lines whose first fields show that they hold nothing for us.
const OTHER_TYPE = /^\{"type":"(?!user"|assistant"|attachment"|relocated")/;
const SIGN =
  /"(?:isSidechain":true|type":"(progress|tool_result|tool_use|thinking)"|attachment":\{"type":"(?!queued_command|instructions|session_context))/;

const TURN_MARK = Buffer.from('"turnPromptId"');
const TEXT_MARK = Buffer.from('"text"');
const COMMAND_TAG = /^\s*<(?:command-|local-command-)/;
const SHELL_TAG = /^\s*<bash-/;
const TOOL_CALL: Entry = toEntry({}, "tool", "");

/**
 * Nothing for a line that is irrelevant, and a `lost` entry for one that is malformed or too long.
 */
export function readEntry({ bytes, terminated, tooLong }: Line): Entry | undefined {
  if (tooLong) return lostEntry(bytes);
  const glimpse = terminated && skim(bytes);
  // After a crash, the next prompt can be glued to a half-written line.
  if (glimpse && !bytes.includes(TURN_MARK, -TAIL_BYTES)) {
    return glimpse === "tool_use" ? TOOL_CALL : undefined;
  }
  const line = parseJson(bytes.toString().trim() || "{}");
  if (!isFields(line)) return lostEntry(bytes);
  return line.isSidechain === true ? undefined : classify(line);
}

/** What the line is, if its start is enough to tell. Otherwise it must be parsed. */
function skim(bytes: Buffer): "noise" | "tool_use" | undefined {
  const head = bytes.toString("latin1", 0, HEAD_BYTES);
  if (OTHER_TYPE.test(head)) return "noise";
  const [sign, block] = SIGN.exec(head) ?? [];
  if (block === "tool_result") return head.includes("The user doesn't want") ? undefined : "noise";
  if (block !== "tool_use" && block !== "thinking") return sign ? "noise" : undefined;
  if (head.includes("ExitPlanMode") || bytes.includes(TEXT_MARK)) return undefined;
  return block === "tool_use" ? block : "noise";
}

/** If the lost line began a turn, the replies after it must not join the turn before. */
function lostEntry(bytes: Buffer): Entry {
  const tail = bytes.subarray(-TAIL_BYTES).toString();
  const found = tail.matchAll(/"(turnPromptId|timestamp|sessionId|cwd|entrypoint)":"([^"]+)"/g);
  return toEntry(Object.fromEntries(found.map(([, name, value]) => [name, value])), "lost", "");
}

function toEntry(line: Fields, kind: Kind, text: string): Entry {
  return {
    kind,
    text,
    time: Date.parse(label(line.timestamp) ?? "") || null,
    uuid: label(line.uuid),
    turnId: label(line.turnPromptId),
    promptId: label(line.promptId),
    session: label(line.sessionId),
    model: label(isFields(line.message) && line.message.model),
    cwd: label(line.relocatedCwd ?? line.cwd),
    entrypoint: line.entrypoint,
  };
}

function classify(line: Fields): Entry {
  const message = isFields(line.message) ? line.message : {};
  switch (line.type) {
    case "assistant":
      return toEntry(line, replyKind(message), textOf(message.content));
    case "user":
      if (typeof line.userFeedback === "string") return toEntry(line, "queued", line.userFeedback);
      return toEntry(line, userKind(line, message.content), typedText(line, message.content));
    case "attachment":
      return attachmentEntry(line, isFields(line.attachment) ? line.attachment : {});
    default:
      return toEntry(line, line.type === "relocated" ? "move" : "other", "");
  }
}

function attachmentEntry(line: Fields, attachment: Fields): Entry {
  const { type, files = "", prompt } = attachment;
  // The session's context follows the instructions, and comes even when there are none.
  if (type === "instructions" || type === "session_context") {
    return toEntry(line, "instructions", JSON.stringify(files));
  }
  const isTyped =
    type === "queued_command" && ["prompt", "chat"].includes(userKind(attachment, prompt));
  return isTyped
    ? toEntry(line, "queued", typedText(attachment, prompt))
    : toEntry(line, "other", "");
}

function replyKind({ model, content, stop_reason }: Fields): Kind {
  // Claude Code writes these itself, as after an API error.
  if (model === "<synthetic>") return "other";
  const tools = blocksOf(content, "tool_use");
  if (tools.some(({ name }) => name === "ExitPlanMode")) return "plan";
  return tools.length || stop_reason === "tool_use" ? "tool" : "reply";
}

function userKind(line: Fields, content: unknown): Kind {
  const text = textOf(content);
  const origin = (isFields(line.origin) && line.origin.kind) || "human";
  if (line.isCompactSummary) return "summary";
  if (line.turnOrigin === "scheduled") return "scheduled";
  if (origin === "channel") return "chat";
  if (origin !== "human" || text.startsWith("<task-notification>")) return "report";
  if (text.startsWith("[Request interrupted")) return "interruption";
  if (line.isMeta || blocksOf(content, "tool_result").length) return "other";
  if (SHELL_TAG.test(text)) return "shell";
  return COMMAND_TAG.test(text) ? "command" : "prompt";
}

/** An accepted plan or suggestion starts a turn like a prompt, but Claude wrote its words. */
const typedText = (line: Fields, content: unknown): string =>
  line.planContent || line.promptSource === "suggestion_accepted" ? "" : textOf(content);

const blocksOf = (content: unknown, type: string): Fields[] =>
  Array.isArray(content) ? content.filter((block) => block?.type === type) : [];

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  const texts = blocksOf(content, "text").map(({ text }) => text);
  return texts.filter((text) => text && typeof text === "string").join("\n\n");
}
