// The fallback for replies with no usable JSON: the bullets that the user saw.
import type { Fields } from "./turn.ts";

/** Reads `- *"wrong"* → **"correct"**. why`, with any quotes, emphasis or arrow. */
export function parseBullet(bullet: string): Fields | undefined {
  const text = bullet.replace(/^\S+ +/, "").replace(/[“”]/g, '"');
  const arrow = /((?:["'’]?[*_~`]{1,3})|["'’]) *(?:→|⇒|--?>|=>)[ ✅✓]*([*_`]{1,3}["'‘]?|["'‘])/.exec(text);
  if (!arrow) return undefined;
  const [whole, wrongCloser = "", correctOpener = ""] = arrow;
  const left = text.slice(0, arrow.index);
  const right = text.slice(arrow.index + whole.length);
  const closer = mirror(correctOpener);
  const [start, end] = [left.indexOf(mirror(wrongCloser)), right.indexOf(closer)];
  const isInlineCode = /^`[^`]*$/.test(left) && wrongCloser !== "`";
  if (start < 0 || end < 0 || isInlineCode) return undefined;
  return {
    wrong: left.slice(start + wrongCloser.length).replaceAll("**", ""),
    correct: right.slice(0, end).replaceAll("**", ""),
    explanation: right.slice(end + closer.length).replace(/^[\s.,:;–—-]+/, ""),
  };
}

/** The marks that close what these marks open, and the reverse. */
const mirror = (marks: string): string =>
  [...marks]
    .reverse()
    .join("")
    .replace(/[‘’]/, (mark) => (mark === "‘" ? "’" : "‘"));
