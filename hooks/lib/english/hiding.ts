// Keeps our comment off the screen. A reply is shown in batches of lines, in any order. So each is
// judged alone, and any doubt shows the text.
import { findCodeBlocks } from "../markdown.ts";
import { type Fields, isFields, parseJson } from "../text.ts";
import { LONE_OPENER, type NotesComment, SENTINEL, scanReply } from "./comment.ts";

interface Batch {
  isFirst: boolean;
  isFinal: boolean;
}

/** The fields of a note, and of the quiz's item. */
const NOTE_FIELDS = ["wrong", "correct", "rule_id", "pt_calque", "category", "explanation"];
const QUIZ_FIELDS = ["practice", "right"];

const hasForm = (item: Fields, needed: string[], allowed: string[]): boolean =>
  needed.every((name) => name in item) && Object.keys(item).every((name) => allowed.includes(name));

export function withoutComment(text: string, batch: Batch): string {
  // A lone --> is taken for ours only at the very end of a reply.
  if (batch.isFinal && !batch.isFirst && text.trim() === "-->") return "";
  const from = afterCode(text, batch);
  const continuesComment = from === 0 && !batch.isFirst && startsWithOurJson(text, batch);
  const rest = removeComments(continuesComment ? `${SENTINEL}\n${text}` : text.slice(from));
  const shown = text.slice(0, from) + (batch.isFinal ? rest : removeLoneOpener(rest));
  // The blank line before the comment goes with it.
  return shown === text ? text : shown.replace(/(?<=\n)\r?\n$/, "");
}

/** The offset after the batch's last code block. A comment inside a block is only an example. */
function afterCode(text: string, { isFirst, isFinal }: Batch): number {
  const lines = text.split(/(?<=\n)/);
  const blocks = findCodeBlocks(lines, "as models write");
  const newest = blocks.at(-1);
  // In a later batch, a bare fence may close a block that we did not see open.
  const isOpen = newest && newest.last === undefined && (isFirst || newest.info !== "");
  if (isOpen && !isFinal) return text.length;
  const lastFence = Math.max(-1, ...blocks.map(({ first, last = first }) => last));
  return lines.slice(0, lastFence + 1).join("").length;
}

/**
 * The comment may have opened in the batch before. We cannot see that, so the JSON must be exactly
 * ours.
 */
function startsWithOurJson(text: string, { isFinal }: Batch): boolean {
  const [first = "", ...others] = text.trim().split("\n");
  const items = parseJson(first);
  const isClosed = others[0]?.trim() === "-->";
  const mayCloseLater = others.length === 0 && !isFinal;
  // With no closing mark in sight, it takes the rule's id to be sure.
  const needed = isClosed ? ["wrong", "correct"] : ["wrong", "correct", "rule_id"];
  const isOurs = (item: unknown): boolean =>
    isFields(item) &&
    (hasForm(item, needed, NOTE_FIELDS) || hasForm(item, ["practice"], QUIZ_FIELDS));
  return (
    (isClosed || mayCloseLater) && Array.isArray(items) && items.length > 0 && items.every(isOurs)
  );
}

function removeComments(text: string): string {
  let shown = "";
  let from = 0;
  for (const { start, end } of scanReply(text).comments.filter(holdsOnlyJson)) {
    shown += text.slice(from, start);
    const startsLine = shown === "" || shown.endsWith("\n");
    from = end + (startsLine ? (/^ *\r?\n/.exec(text.slice(end))?.[0].length ?? 0) : 0);
  }
  return shown + text.slice(from);
}

function holdsOnlyJson({ body, objects }: NotesComment): boolean {
  let around = "";
  let from = 0;
  for (const object of objects) {
    const at = body.indexOf(object, from);
    around += body.slice(from, at);
    from = at + object.length;
  }
  return (
    objects.every((object) => object.endsWith("}")) &&
    /^(?:[\s[\],]|null)*$/.test(around + body.slice(from))
  );
}

function removeLoneOpener(text: string): string {
  const lastLine = text.trimEnd().lastIndexOf("\n") + 1;
  return LONE_OPENER.test(text.slice(lastLine)) ? text.slice(0, lastLine) : text;
}
