// Takes our comment out of one batch of a reply's lines. Batches finish out of order, so each is judged alone.
import { SENTINEL_LINE } from "./sentinel.ts";

export interface Batch {
  isFirst: boolean;
  isFinal: boolean;
}

const FENCE = /^ {0,3}(?:```|~~~)/;

/** The first line that is not inside a code block. The real comment comes after them all. */
function afterCode(lines: string[], isFirst: boolean): number {
  const last = lines.findLastIndex((line) => FENCE.test(line));
  const namesLanguage = /\w/.test(lines[last] ?? "");
  const isUnpaired = isFirst && lines.filter((line) => FENCE.test(line)).length % 2 === 1;
  return namesLanguage || isUnpaired ? lines.length : last + 1;
}

export function withoutComment(text: string, { isFirst, isFinal }: Batch): string {
  // The closing mark can arrive alone, but a stray one looks the same unless it ends the reply.
  if (isFinal && !isFirst && text.trim() === "-->") return "";

  const lines = text.split("\n");
  const from = afterCode(lines, isFirst);
  const [first = "", second = ""] = lines;
  const startsWithJson = /^\s*\[?\{\s*"wrong"/.test(first) && (first.includes('"rule_id"') || second.trim() === "-->");
  let inside = from === 0 && !isFirst && startsWithJson;
  const shown: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (at >= from && SENTINEL_LINE.test(line)) inside = true;
    else if (inside) inside = /^\s*(?:[[\]{}"]|-->\s*$)/.test(line);
    if (inside) inside = !line.trim().endsWith("-->");
    else shown.push(line);
  }
  return shown.join("\n");
}
