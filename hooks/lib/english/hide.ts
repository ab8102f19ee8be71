// Takes our comment out of one batch of a reply's lines. Batches finish out of order, so each is judged alone.
// When in doubt, the text is shown.
import { type Fields, isFields, parseJson } from "../text/fields.ts";
import { type NotesComment, scanReply } from "./comment.ts";
import { LONE_OPENER, SENTINEL } from "./sentinel.ts";

export interface Batch {
  isFirst: boolean;
  isFinal: boolean;
}

const FENCE_LINE = /^ {0,3}(?:```|~~~).*\n?/gm;
/** The fields of a note, and of the quiz's item. The first ones are needed. */
const NOTE_FIELDS = ["wrong", "correct", "rule_id", "pt_calque", "category", "explanation"];
const QUIZ_FIELDS = ["practice", "right"];

export function withoutComment(text: string, batch: Batch): string {
  // The closing mark can arrive alone, but a stray one looks the same unless it ends the reply.
  if (batch.isFinal && !batch.isFirst && text.trim() === "-->") return "";
  const from = afterCode(text, batch);
  const continuesComment = from === 0 && !batch.isFirst && startsWithOurJson(text, batch);
  const rest = removeComments(continuesComment ? `${SENTINEL}\n${text}` : text.slice(from));
  return text.slice(0, from) + (batch.isFinal ? rest : removeLoneOpener(rest));
}

/** Where the batch is surely past its code blocks. The real comment comes after them all. */
function afterCode(text: string, { isFirst, isFinal }: Batch): number {
  const fences = [...text.matchAll(FENCE_LINE)];
  const last = fences.at(-1);
  if (!last) return 0;
  const opensBlock = /\w/.test(last[0]) || (isFirst && fences.length % 2 === 1);
  return opensBlock && !isFinal ? text.length : last.index + last[0].length;
}

/** The sentinel was in the batch before, so only the contract's exact form will do. */
function startsWithOurJson(text: string, { isFinal }: Batch): boolean {
  const [first = "", ...others] = text.trim().split("\n");
  const items = parseJson(first);
  const isClosed = others[0]?.trim() === "-->";
  const mayCloseLater = others.length === 0 && !isFinal;
  const hasForm = (item: Fields, names: string[], needed: number): boolean =>
    names.slice(0, needed).every((name) => name in item) && Object.keys(item).every((name) => names.includes(name));
  const isOurs = (item: unknown): boolean =>
    isFields(item) && (hasForm(item, NOTE_FIELDS, isClosed ? 2 : 3) || hasForm(item, QUIZ_FIELDS, 1));
  return (isClosed || mayCloseLater) && Array.isArray(items) && items.length > 0 && items.every(isOurs);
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
  const around = objects.reduce((rest, object) => rest.replace(object, ""), body);
  return objects.every((object) => object.endsWith("}")) && /^(?:[\s[\],]|null)*$/.test(around);
}

function removeLoneOpener(text: string): string {
  const lastLine = text.trimEnd().lastIndexOf("\n") + 1;
  return LONE_OPENER.test(text.slice(lastLine)) ? text.slice(0, lastLine) : text;
}
