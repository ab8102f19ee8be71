// From the replies of a turn to its corrections.
import { log } from "../log.ts";
import { isFields, parseJson } from "../text/fields.ts";
import type { Correction, Turn } from "../turn.ts";
import { findBullets, parseBullet } from "./bullets.ts";
import { scanReply } from "./comment.ts";
import { type Item, isFromJson, toCorrection, toItem } from "./correction.ts";
import type { Rules } from "./rules.ts";

const MAX_PER_REPLY = 500;

export function readNotes(turn: Turn, rules: Rules): Turn {
  const found = turn.replies.flatMap((reply) => extractCorrections(reply, rules));
  // Of two sightings the first is stored, and the JSON says more.
  const corrections = [...found.filter(isFromJson), ...found.filter((correction) => !isFromJson(correction))];
  // Notes prove that the contract was in force.
  return { ...turn, replies: [], corrections, coached: corrections.length ? 1 : turn.coached };
}

export function extractCorrections(reply: string, rules: Rules): Correction[] {
  const { objects, lines } = scanReply(reply);
  const values = withinLimit(objects).map(parseObject);
  const items = withinLimit(values.flatMap((value) => itemsIn(value)));
  const fromJson = items.flatMap((item) => toCorrection(item, rules) ?? []);
  const isBroken = values.includes(undefined);
  if (fromJson.length && !isBroken) return fromJson;

  if (isBroken) log("note", "a reply's JSON was malformed; its bullets were read instead");
  const bullets = withinLimit(findBullets(lines)).flatMap((bullet) => parseBullet(bullet) ?? []);
  const fromBullets = bullets.flatMap((item) => toCorrection(item, rules) ?? []);
  // A bullet may quote more or less of the sentence than its JSON twin does.
  const hasTwin = ({ wrong }: Correction): boolean =>
    fromJson.some((twin) => twin.wrong.includes(wrong) || wrong.includes(twin.wrong));
  return [...fromJson, ...fromBullets.filter((correction) => !hasTwin(correction))];
}

function withinLimit<T>(items: T[]): T[] {
  if (items.length > MAX_PER_REPLY) log("error", `skipped the corrections past the first ${MAX_PER_REPLY} of a reply`);
  return items.slice(0, MAX_PER_REPLY);
}

/** Forgives trailing commas. */
const parseObject = (text: string): unknown => parseJson(text) ?? parseJson(text.replace(/,(\s*[}\]])/g, "$1"));

/** The corrections in a value, also inside a wrapper such as `{"notes": […]}`. */
function itemsIn(value: unknown, depth = 0): Item[] {
  const item = isFields(value) ? toItem(value) : undefined;
  if (item?.wrong !== undefined && item.correct !== undefined) return [item];
  if (!value || typeof value !== "object" || depth === 4) return [];
  return Object.values(value).flatMap((inner) => itemsIn(inner, depth + 1));
}
