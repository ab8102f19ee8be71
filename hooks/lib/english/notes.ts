// From the replies of a turn to its corrections. The JSON comes first, and the bullets that the
// user saw are the fallback. The two may be in different replies.
import { log } from "../files.ts";
import { isFields, parseJson } from "../text.ts";
import type { Judgement, Note } from "../turn.ts";
import { scanReply } from "./comment.ts";
import { type Item, toItem, toJudgement, toNote, twinFinder } from "./correction.ts";
import type { Rules } from "./rules.ts";

const MAX_PER_REPLY = 500;
/** More than a model can write. The notes are at the end. */
const MAX_REPLY_CHARS = 500_000;

interface Reply {
  items: Item[];
  bullets: Item[];
  judgements: Judgement[];
  /** The JSON is missing, broken or too short, so a bullet may be all we have of a correction. */
  needsBullets: boolean;
}

export function readNotes(
  texts: string[],
  rules: Rules,
): { notes: Note[]; judgements: Judgement[] } {
  const replies = texts.map(readReply);
  const fromJson = completeItems(replies);
  const jsonTwinOf = twinFinder(fromJson.filter(isWhole));
  const fromBullets = replies
    .flatMap(({ bullets, needsBullets }) => (needsBullets ? bullets : []))
    .filter((bullet) => !jsonTwinOf(bullet))
    .map((bullet) => ({ ...bullet, bullet }));
  return {
    notes: [...fromJson, ...fromBullets].flatMap((item) => toNote(item, rules) ?? []),
    judgements: replies.flatMap(({ judgements }) => judgements),
  };
}

/** Each JSON item, with what it lacks taken from its bullet. */
function completeItems(replies: Reply[]): Item[] {
  const items = replies.flatMap(({ items }) => items);
  const bulletOf = twinFinder(replies.flatMap(({ bullets }) => bullets));
  const itemOf = twinFinder(items);
  return items.map((item) => {
    const bullet = bulletOf(item);
    if (!bullet) return item;
    // Take both sides from one source, because the bullet may quote more words than the item.
    const { wrong, correct } = isWhole(item) ? item : bullet;
    // The bullet's explanation is the fuller one, unless the bullet is really about another item.
    const isOwn = itemOf(bullet) === item;
    const explanation = isOwn
      ? bullet.explanation || item.explanation
      : item.explanation || bullet.explanation;
    return { ...item, wrong, correct, explanation, bullet: isOwn ? bullet : undefined };
  });
}

function readReply(reply: string): Reply {
  if (reply.length > MAX_REPLY_CHARS) {
    log("error", `read only the last ${MAX_REPLY_CHARS} characters of a reply`);
  }
  const { comments, lines } = scanReply(reply.slice(-MAX_REPLY_CHARS));
  const values = withinLimit(comments.flatMap(({ objects }) => objects)).map(parseObject);
  const found = withinLimit(values.flatMap((value) => itemsIn(value)));
  const items = found.filter((item) => !item.practice);
  const judgements = found.filter((item) => item.practice).map(toJudgement);
  const bullets = withinLimit(findBullets(lines)).flatMap((bullet) => parseBullet(bullet) ?? []);
  const isBroken = values.includes(undefined);
  if (isBroken) log("note", "a reply's JSON was malformed; its bullets were read instead");
  return {
    items,
    bullets,
    judgements,
    needsBullets: isBroken || items.filter(isWhole).length < bullets.length,
  };
}

const isWhole = ({ wrong, correct }: Item): boolean => wrong !== undefined && correct !== undefined;

function withinLimit<T>(items: T[]): T[] {
  if (items.length > MAX_PER_REPLY) {
    log("error", `skipped the corrections past the first ${MAX_PER_REPLY} of a reply`);
  }
  return items.slice(0, MAX_PER_REPLY);
}

/** Forgives trailing commas. */
const parseObject = (text: string): unknown =>
  parseJson(text) ?? parseJson(text.replace(/,(\s*[}\]])/g, "$1"));

/** The corrections in a value, also inside a wrapper such as `{"notes": […]}`. */
function itemsIn(value: unknown, depth = 0): Item[] {
  if (!value || typeof value !== "object" || depth > 4) return [];
  const item = isFields(value) ? toItem(value) : undefined;
  if (item && (isWhole(item) || item.practice)) return [item];
  const inner = Object.values(value).flatMap((member) => itemsIn(member, depth + 1));
  return !inner.length && item && (item.wrong || item.correct) ? [item] : inner;
}

const NOTES_HEADING =
  /^[^a-z`]{0,16}(?:english notes?|notas de inglês)(?:[^a-z]{0,8}|\W{0,4}\(.{1,60}\)\W{0,4})$/i;
const ANY_HEADING = /^ {0,3}(?:#+ |\*\*[^*]+\*\*:?\s*$)/;
const BULLET = /^ {0,3}(?:[-*+•]|\d+[.)]) /;
/** An arrow, with the marks that close the text before it and those that open the text after it. */
const ARROW = /((?:["'’]?[*_~`]{1,3})|["'’]) *(?:→|⇒|--?>|=>)[ ✅✓]*([*_`]{1,3}["'‘]?|["'‘])/;

/** A dash that touches its word is part of the reason, as in "-ing". */
const BEFORE_REASON = /^(?:[\s.,:;–—]|-(?!\p{L}))+/u;

/** The bullets under an English Notes heading. */
function findBullets(lines: string[]): string[] {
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
function parseBullet(bullet: string): Item | undefined {
  const text = bullet.replace(/^\S+ +/, "").replace(/[“”]/g, '"');
  const arrow = ARROW.exec(text);
  if (!arrow) return undefined;
  const [whole, wrongCloser = "", correctOpener = ""] = arrow;
  const left = text.slice(0, arrow.index);
  const right = text.slice(arrow.index + whole.length);
  const closer = mirror(correctOpener);
  const start = left.indexOf(mirror(wrongCloser));
  const end = right.indexOf(closer);
  const isInlineCode = /^`[^`]*$/.test(left) && wrongCloser !== "`";
  if (start < 0 || end < 0 || isInlineCode) return undefined;
  return {
    raw: bullet,
    wrong: left.slice(start + wrongCloser.length).replaceAll("**", ""),
    correct: right.slice(0, end).replaceAll("**", ""),
    explanation: right.slice(end + closer.length).replace(BEFORE_REASON, ""),
  };
}

/** The marks that close what these marks open, and the reverse. */
function mirror(marks: string): string {
  const pairs: Record<string, string> = { "‘": "’", "’": "‘" };
  return [...marks].reduce((mirrored, mark) => (pairs[mark] ?? mark) + mirrored, "");
}
