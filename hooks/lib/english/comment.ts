// Finds our comments in a reply, and the JSON objects inside them. Every scan moves only forward.
import { blankInlineCode, inClosedBlock, isIndentedOrQuoted } from "../text/markdown.ts";
import { CLOSER, OPENER } from "./sentinel.ts";

const MORE_JSON = /^(?:[[\]{,"]|null)/;
/** A string ends with its line, so that one stray quote cannot swallow the end of the comment. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}]|\n\s*|-->|<!--/gs;

export interface NotesComment {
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
    if (start + line.length <= commentEnd() || isFenced[number] || isIndentedOrQuoted(line)) continue;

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
    const jsonEnded = token.startsWith("\n") && depth === 0 && !MORE_JSON.test(text.slice(index + token.length));
    if (jsonEnded || token === "-->" || token === "<!--") {
      bodyEnd = index;
      break;
    }
  }
  if (depth > 0) objects.push(text.slice(objectStart, bodyEnd));
  const closer = CLOSER.exec(text.slice(bodyEnd))?.[0] ?? "";
  return { start, end: start + opener.length + bodyEnd + closer.length, body: text.slice(0, bodyEnd), objects };
}
