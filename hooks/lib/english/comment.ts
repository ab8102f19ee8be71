// Our comment in a reply: the words that mark it, and how it is found.
// Every scan moves only forward.
import { blankInlineCode, findCode, isIndentedOrQuoted } from "../markdown.ts";

const NAME = "english[-_ ]notes";
const START = `^<!--\\s*${NAME}(?::|\\s*-->)?\\s*`;

/** How the contract opens the comment. */
export const SENTINEL = "<!-- english-notes";

/** The sentinel as models really write it, up to the start of the JSON. */
const OPENER: RegExp = new RegExp(`${START}(?:\`{3}\\w*\\s*)?(?=[[{])`, "i");
const CLOSER: RegExp = new RegExp(`^\\s*(?:\`{3}\\s*)?(?:<!--\\s*/${NAME}\\s*)?-->`, "i");
/** The sentinel with nothing after it yet. */
export const LONE_OPENER: RegExp = new RegExp(`${START}$`, "i");

export const mayHoldNotes = (reply: string): boolean =>
  /english[-_ ]note|notas de ingl/i.test(reply);

const MORE_JSON = /^(?:[[\]{,"]|null)/;
/** A string ends with its line, so that one stray quote cannot swallow the end of the comment. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}]|\n\s*|-->|<!--/gs;

export interface NotesComment {
  start: number;
  end: number;
  /**
   * What stands between the sentinel and the closing mark, and the outermost JSON objects in it.
   */
  body: string;
  objects: string[];
}

/** `lines` are those that are neither quoted nor inside a comment. */
export function scanReply(reply: string): { comments: NotesComment[]; lines: string[] } {
  const comments: NotesComment[] = [];
  const lines: string[] = [];
  const allLines = reply.split("\n");
  const isFenced = findCode(allLines, "as models write");
  const commentEnd = (): number => comments.at(-1)?.end ?? 0;
  let nextLine = 0;
  for (const [number, line] of allLines.entries()) {
    const start = nextLine;
    nextLine += line.length + 1;
    if (start + line.length <= commentEnd() || isFenced[number] || isIndentedOrQuoted(line)) {
      continue;
    }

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
  const { body, objects } = readBody(text);
  const closer = CLOSER.exec(text.slice(body.length))?.[0] ?? "";
  return { start, end: start + opener.length + body.length + closer.length, body, objects };
}

function readBody(text: string): Pick<NotesComment, "body" | "objects"> {
  const objects: string[] = [];
  /** Where each brace that is still open stands. */
  const open: number[] = [];
  let body = text;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (endsBody(token, text.slice(index + token.length), open.length)) {
      body = text.slice(0, index);
      break;
    }
    if (token === "{") open.push(index);
    const opened = token === "}" ? open.pop() : undefined;
    if (opened !== undefined && !open.length) objects.push(text.slice(opened, index + 1));
  }
  if (open.length) objects.push(body.slice(open[0]));
  return { body, objects };
}

/** With no closing mark, the body ends at the first line that is no more JSON. */
function endsBody(token: string, after: string, depth: number): boolean {
  if (token === "-->" || token === "<!--") return true;
  return token.startsWith("\n") && depth === 0 && !MORE_JSON.test(after);
}
