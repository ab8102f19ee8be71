// Our comment in a reply: the words that mark it, how it is found, and how it is kept off the screen.
// Every scan moves only forward.
import { blankInlineCode, inClosedBlock, isIndentedOrQuoted } from "../markdown.ts";
import { type Fields, isFields, parseJson } from "../text.ts";

const NAME = "english[-_ ]notes";
const START = `^<!--\\s*${NAME}(?::|\\s*-->)?\\s*`;

/** How the contract opens the comment. */
export const SENTINEL = "<!-- english-notes";

/** The sentinel as models really write it, up to the start of the JSON. */
const OPENER: RegExp = new RegExp(`${START}(?:\`{3}\\w*\\s*)?(?=[[{])`, "i");
const CLOSER: RegExp = new RegExp(`^\\s*(?:\`{3}\\s*)?(?:<!--\\s*/${NAME}\\s*)?-->`, "i");
/** The sentinel with nothing after it yet. */
const LONE_OPENER: RegExp = new RegExp(`${START}$`, "i");

export const mayHoldNotes = (reply: string): boolean =>
  /english[-_ ]note|notas de ingl/i.test(reply);

const MORE_JSON = /^(?:[[\]{,"]|null)/;
/** A string ends with its line, so that one stray quote cannot swallow the end of the comment. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}]|\n\s*|-->|<!--/gs;

interface NotesComment {
  start: number;
  end: number;
  /** What stands between the sentinel and the closing mark, and the outermost JSON objects in it. */
  body: string;
  objects: string[];
}

/** `lines` are those that are neither quoted nor inside a comment. */
export function scanReply(reply: string): { comments: NotesComment[]; lines: string[] } {
  const comments: NotesComment[] = [];
  const lines: string[] = [];
  const allLines = reply.split("\n");
  const isFenced = inClosedBlock(allLines);
  const commentEnd = (): number => comments.at(-1)?.end ?? 0;
  let nextLine = 0;
  for (const [number, line] of allLines.entries()) {
    const start = nextLine;
    nextLine += line.length + 1;
    if (start + line.length <= commentEnd() || isFenced[number] || isIndentedOrQuoted(line))
      continue;

    lines.push(line);
    for (const { index } of blankInlineCode(line).matchAll(/<!--/g)) {
      const comment = start + index >= commentEnd() && readComment(reply, start + index);
      if (comment) comments.push(comment);
    }
  }
  return { comments, lines };
}

/** Reads the comment at `start`, closed or not. Nothing if it is not ours. */
function readComment(reply: string, start: number): NotesComment | undefined {
  const opener = OPENER.exec(reply.slice(start))?.[0];
  if (!opener) return undefined;
  const text = reply.slice(start + opener.length);
  const objects: string[] = [];
  let depth = 0;
  let objectStart = 0;
  let bodyEnd = text.length;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "{") {
      if (depth === 0) objectStart = index;
      depth++;
    } else if (token === "}" && depth > 0) {
      depth--;
      if (depth === 0) objects.push(text.slice(objectStart, index + 1));
    }
    const jsonEnded =
      token.startsWith("\n") && depth === 0 && !MORE_JSON.test(text.slice(index + token.length));
    if (jsonEnded || token === "-->" || token === "<!--") {
      bodyEnd = index;
      break;
    }
  }
  if (depth > 0) objects.push(text.slice(objectStart, bodyEnd));
  const closer = CLOSER.exec(text.slice(bodyEnd))?.[0] ?? "";
  return {
    start,
    end: start + opener.length + bodyEnd + closer.length,
    body: text.slice(0, bodyEnd),
    objects,
  };
}

// A reply is shown in batches of lines, in any order. So each is judged alone, and any doubt shows the text.

interface Batch {
  isFirst: boolean;
  isFinal: boolean;
}

const FENCE_LINE = /^ {0,3}(?:```|~~~).*\n?/gm;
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
  return text.slice(0, from) + (batch.isFinal ? rest : removeLoneOpener(rest));
}

/** The offset after the batch's last code block. A comment inside a block is only an example. */
function afterCode(text: string, { isFirst, isFinal }: Batch): number {
  const fences = [...text.matchAll(FENCE_LINE)];
  const last = fences.at(-1);
  if (!last) return 0;
  const opensBlock = /\w/.test(last[0]) || (isFirst && fences.length % 2 === 1);
  return opensBlock && !isFinal ? text.length : last.index + last[0].length;
}

/** The comment may have opened in the batch before. We cannot see that, so the JSON must be exactly ours. */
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
  let [around, from] = ["", 0];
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
