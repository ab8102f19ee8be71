// From the replies of a turn to its corrections. The bullets and the JSON may be in different replies.
import { log } from "../log.ts";
import { isFields, parseJson } from "../text/fields.ts";
import type { Judgement, Turn } from "../turn.ts";
import { findBullets, parseBullet } from "./bullets.ts";
import { scanReply } from "./comment.ts";
import { type Item, toCorrection, toItem, toJudgement } from "./correction.ts";
import type { Rules } from "./rules.ts";
import { twinFinder } from "./twins.ts";

const MAX_PER_REPLY = 500;
/** More than a model can write. The notes are at the end. */
const MAX_REPLY_CHARS = 500_000;

interface Notes {
  items: Item[];
  bullets: Item[];
  judgements: Judgement[];
  /** The JSON is missing, broken or too short, so a bullet may be all we have of a correction. */
  needsBullets: boolean;
}

export function readNotes(turn: Turn, rules: Rules): Turn {
  const notes = turn.replies.map(readReply);
  const items = completeItems(notes);
  const jsonTwinOf = twinFinder(items.filter(isWhole));
  const loneBullets = notes.flatMap(({ bullets, needsBullets }) => (needsBullets ? bullets : []));
  const corrections = [...items, ...loneBullets.filter((bullet) => !jsonTwinOf(bullet))].flatMap(
    (item) => toCorrection(item, rules) ?? [],
  );
  const judgements = notes.flatMap(({ judgements }) => judgements);
  // Notes prove that the contract was in force.
  return {
    ...turn,
    replies: [],
    corrections,
    judgements,
    quiz: judgements.length ? 1 : null,
    coached: corrections.length ? 1 : turn.coached,
  };
}

/** Each JSON item, with what it lacks taken from its bullet. */
function completeItems(notes: Notes[]): Item[] {
  const items = notes.flatMap(({ items }) => items);
  const bulletOf = twinFinder(notes.flatMap(({ bullets }) => bullets));
  const itemOf = twinFinder(items);
  return items.map((item) => {
    const bullet = bulletOf(item);
    if (!bullet) return item;
    // The bullet may quote more than the item, so its two sides must stay together.
    const { wrong, correct } = isWhole(item) ? item : bullet;
    // The bullet's explanation is the fuller one, unless the bullet is really about another item.
    const isOwn = itemOf(bullet) === item;
    const explanation = isOwn ? bullet.explanation || item.explanation : item.explanation || bullet.explanation;
    return { ...item, wrong, correct, explanation, bullet: isOwn ? bullet : undefined };
  });
}

function readReply(reply: string): Notes {
  if (reply.length > MAX_REPLY_CHARS) log("error", `read only the last ${MAX_REPLY_CHARS} characters of a reply`);
  const { comments, lines } = scanReply(reply.slice(-MAX_REPLY_CHARS));
  const values = withinLimit(comments.flatMap(({ objects }) => objects)).map(parseObject);
  const found = withinLimit(values.flatMap((value) => itemsIn(value)));
  const [items, judgements] = [
    found.filter((item) => !item.practice),
    found.filter((item) => item.practice).map(toJudgement),
  ];
  const bullets = withinLimit(findBullets(lines)).flatMap((bullet) => parseBullet(bullet) ?? []);
  const isBroken = values.includes(undefined);
  if (isBroken) log("note", "a reply's JSON was malformed; its bullets were read instead");
  return { items, bullets, judgements, needsBullets: isBroken || items.filter(isWhole).length < bullets.length };
}

const isWhole = ({ wrong, correct }: Item): boolean => wrong !== undefined && correct !== undefined;

function withinLimit<T>(items: T[]): T[] {
  if (items.length > MAX_PER_REPLY) log("error", `skipped the corrections past the first ${MAX_PER_REPLY} of a reply`);
  return items.slice(0, MAX_PER_REPLY);
}

/** Forgives trailing commas. */
const parseObject = (text: string): unknown => parseJson(text) ?? parseJson(text.replace(/,(\s*[}\]])/g, "$1"));

/** The corrections in a value, also inside a wrapper such as `{"notes": […]}`. */
function itemsIn(value: unknown, depth = 0): Item[] {
  if (!value || typeof value !== "object" || depth > 4) return [];
  const item = isFields(value) ? toItem(value) : undefined;
  if (item && (isWhole(item) || item.practice)) return [item];
  const inner = Object.values(value).flatMap((member) => itemsIn(member, depth + 1));
  return !inner.length && item && (item.wrong || item.correct) ? [item] : inner;
}
