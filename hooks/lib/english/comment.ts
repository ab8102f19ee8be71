// Finds our comments in a reply, and the JSON objects inside them. Every scan moves only forward.
import { blankInlineCode, fenceTracker, isIndentedOrQuoted } from "../text/markdown.ts";
import { OPENER } from "./sentinel.ts";

const CLOSER = /^\s*(?:```\s*)?-->/;
const MORE_JSON = /^(?:[[\]{,"]|null)/;
/** A string ends with its line, so that one stray quote cannot swallow the end of the comment. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}]|\n\s*|-->|<!--/gs;

export interface Scan {
  /** The outermost JSON objects inside the comments, as text. */
  objects: string[];
  /** The lines that are neither quoted nor inside a comment. */
  lines: string[];
}

export function scanReply(reply: string): Scan {
  const scan: Scan = { objects: [], lines: [] };
  const isFenced = fenceTracker();
  let nextLine = 0;
  let commentEnd = 0;
  for (const line of reply.split("\n")) {
    const start = nextLine;
    nextLine += line.length + 1;
    if (start + line.length <= commentEnd) continue;
    if (start >= commentEnd && (isFenced(line) || isIndentedOrQuoted(line))) continue;

    scan.lines.push(line);
    for (const { index } of blankInlineCode(line).matchAll(/<!--/g)) {
      const at = start + index;
      const opener = at >= commentEnd && OPENER.exec(reply.slice(at))?.[0];
      if (opener) commentEnd = at + opener.length + readBody(reply.slice(at + opener.length), scan.objects);
    }
  }
  return scan;
}

/** Collects the objects of the JSON that starts `text`. Returns where the comment ends, closed or not. */
function readBody(text: string, objects: string[]): number {
  let depth = 0;
  let objectStart = 0;
  let end = text.length;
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
      end = index;
      break;
    }
  }
  if (depth > 0) objects.push(text.slice(objectStart, end));
  return end + (CLOSER.exec(text.slice(end))?.[0].length ?? 0);
}
