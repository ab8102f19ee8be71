// The fallback for replies with no usable JSON: the bullets that the user saw.
import type { Item } from "./correction.ts";

const NOTES_HEADING = /^[^a-z`]{0,16}(?:english notes?|notas de inglês)(?:[^a-z]{0,8}|\W{0,4}\(.{1,60}\)\W{0,4})$/i;
const ANY_HEADING = /^ {0,3}(?:#+ |\*\*[^*]+\*\*:?\s*$)/;
const BULLET = /^ {0,3}(?:[-*+•]|\d+[.)]) /;
/** An arrow, with the marks that close the text before it and those that open the text after it. */
const ARROW = /((?:["'’]?[*_~`]{1,3})|["'’]) *(?:→|⇒|--?>|=>)[ ✅✓]*([*_`]{1,3}["'‘]?|["'‘])/;

/** The bullets under an English Notes heading. */
export function findBullets(lines: string[]): string[] {
  const bullets: string[] = [];
  let underHeading = false;
  for (const line of lines) {
    if (BULLET.test(line)) {
      if (underHeading) bullets.push(line.replace(/<!--.*/s, "").trim());
    } else if (NOTES_HEADING.test(line.trim())) underHeading = true;
    else if (ANY_HEADING.test(line)) underHeading = false;
  }
  return bullets;
}

/** Reads `- *"wrong"* → **"correct"**. why`, with any quotes, emphasis or arrow. */
export function parseBullet(bullet: string): Item | undefined {
  const text = bullet.replace(/^\S+ +/, "").replace(/[“”]/g, '"');
  const arrow = ARROW.exec(text);
  if (!arrow) return undefined;
  const [whole, wrongCloser = "", correctOpener = ""] = arrow;
  const left = text.slice(0, arrow.index);
  const right = text.slice(arrow.index + whole.length);
  const closer = mirror(correctOpener);
  const [start, end] = [left.indexOf(mirror(wrongCloser)), right.indexOf(closer)];
  const isInlineCode = /^`[^`]*$/.test(left) && wrongCloser !== "`";
  if (start < 0 || end < 0 || isInlineCode) return undefined;
  return {
    raw: bullet,
    wrong: left.slice(start + wrongCloser.length).replaceAll("**", ""),
    correct: right.slice(0, end).replaceAll("**", ""),
    explanation: right.slice(end + closer.length).replace(/^[\s.,:;–—-]+/, ""),
  };
}

/** The marks that close what these marks open, and the reverse. */
function mirror(marks: string): string {
  const pairs: Record<string, string> = { "‘": "’", "’": "‘" };
  return [...marks].reduce((mirrored, mark) => (pairs[mark] ?? mark) + mirrored, "");
}
