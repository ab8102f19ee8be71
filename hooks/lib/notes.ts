// From the text of one reply to its corrections. Every scan moves only forward, so time is linear.
import { log } from "./home.ts";
import { hasCorrection, toCorrection } from "./rules.ts";
import { blankInlineCode, type Fields, fenceTracker, isFields, isIndentedOrQuoted } from "./text.ts";
import type { Correction, Turn } from "./turn.ts";

const MAX_PER_REPLY = 500;

const OPENER = /<!--\s*english[-_ ]notes(?::|\s*-->)?\s*(?:```\w*\s*)?(?=[[{])/iy;
const CLOSER = /\s*(?:```\s*)?-->/y;
/** A string with no escape is one token. */
const TOKEN = /"[^"\\\n]*"|["{}]|\n\s*|-->|<!--/g;
const PLAIN_CHARACTERS = /[^"\\\n]*/y;
const MORE_JSON = /[[\]{,"]|null/y;

interface Found {
  /** The outermost JSON objects inside the comments, as text. */
  objects: string[];
  /** The lines that are neither quoted nor inside a comment. */
  lines: string[];
}

/** Turns a turn's replies into its corrections. Notes also prove that the contract was in force. */
export function readNotes(turn: Turn): Turn {
  const corrections: Correction[] = [];
  for (const reply of turn.replies) corrections.push(...extractCorrections(reply));
  // Of two sightings the first is stored, so put JSON before bullets.
  if (turn.replies.length > 1) corrections.sort((a, b) => Number(b.raw[0] === "{") - Number(a.raw[0] === "{"));
  return { ...turn, replies: [], corrections, coached: corrections.length ? 1 : turn.coached };
}

export function extractCorrections(reply: string): Correction[] {
  const { objects, lines } = findNotes(reply);
  const items: Fields[] = [];
  let broken = false;
  for (const object of withinLimit(objects)) {
    const value = parseObject(object);
    broken ||= value === undefined;
    collectItems(value, items);
  }
  const fromJson: Correction[] = [];
  for (const item of withinLimit(items)) {
    const correction = toCorrection(item);
    if (correction) fromJson.push(correction);
  }
  if (fromJson.length && !broken) return fromJson;

  if (broken) log("note", "a reply's JSON was malformed; its bullets were read instead");
  // Rarely needed, and each module loaded slows every run of the hook.
  const { findBullets, parseBullet }: typeof import("./bullets.ts") = require("./bullets.ts");
  const fromBullets = withinLimit(findBullets(lines)).flatMap((bullet) => {
    const fields = parseBullet(bullet);
    return (fields && toCorrection(fields, bullet)) ?? [];
  });
  // A bullet may quote more or less of the sentence than its JSON twin does.
  const hasTwin = ({ wrong }: Correction): boolean =>
    fromJson.some((twin) => twin.wrong.includes(wrong) || wrong.includes(twin.wrong));
  return [...fromJson, ...fromBullets.filter((correction) => !hasTwin(correction))];
}

function withinLimit<T>(items: T[]): T[] {
  if (items.length > MAX_PER_REPLY) log("error", `skipped the corrections past the first ${MAX_PER_REPLY} of a reply`);
  return items.slice(0, MAX_PER_REPLY);
}

function findNotes(reply: string): Found {
  const found: Found = { objects: [], lines: [] };
  const isFenced = fenceTracker();
  let nextLine = 0;
  let commentEnd = 0;
  for (const line of reply.split("\n")) {
    const start = nextLine;
    nextLine += line.length + 1;
    if (nextLine <= commentEnd + 1 || (start >= commentEnd && (isFenced(line) || isIndentedOrQuoted(line)))) continue;

    found.lines.push(line);
    const prose = blankInlineCode(line);
    for (let at = prose.indexOf("<!--"); at >= 0; at = prose.indexOf("<!--", Math.max(at + 1, commentEnd - start))) {
      const body = start + at >= commentEnd && endOfMatch(OPENER, reply, start + at);
      if (body) commentEnd = readComment(reply, body, found.objects);
    }
  }
  return found;
}

function endOfMatch(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : 0;
}

/** Collects the objects of the comment whose JSON starts at `from`, and returns where it ends, closed or not. */
function readComment(reply: string, from: number, objects: string[]): number {
  let depth = 0;
  let objectStart = from;
  let end = reply.length;
  TOKEN.lastIndex = from;
  for (let token = TOKEN.exec(reply); token; token = TOKEN.exec(reply)) {
    const [text, at] = [token[0], token.index];
    if (text === "{" && depth++ === 0) objectStart = at;
    if (text === "}" && depth > 0 && --depth === 0) objects.push(reply.slice(objectStart, at + 1));
    if (text === '"') TOKEN.lastIndex = endOfString(reply, at);
    const jsonEnded = text[0] === "\n" && depth === 0 && !endOfMatch(MORE_JSON, reply, TOKEN.lastIndex);
    if (jsonEnded || text === "-->" || text === "<!--") {
      end = at;
      break;
    }
  }
  if (depth > 0) objects.push(reply.slice(objectStart, end));
  return endOfMatch(CLOSER, reply, end) || end;
}

/** Ending strings with their line keeps one stray quote from swallowing the closing sentinel. */
function endOfString(reply: string, opening: number): number {
  for (let at = opening + 1; ; at += 2) {
    at = endOfMatch(PLAIN_CHARACTERS, reply, at) || reply.length;
    if (reply[at] !== "\\") return reply[at] === '"' ? at + 1 : at;
  }
}

function parseObject(text: string, forgiving = false): unknown {
  try {
    return JSON.parse(forgiving ? text.replace(/,(\s*[}\]])/g, "$1") : text);
  } catch {
    return forgiving ? undefined : parseObject(text, true);
  }
}

/** Finds the corrections in a value, also inside a wrapper such as `{"notes": […]}`. */
function collectItems(value: unknown, items: Fields[], depth = 0): void {
  if (isFields(value) && hasCorrection(value)) items.push(value);
  else if (value && typeof value === "object" && depth < 4) {
    for (const inner of Object.values(value)) collectItems(inner, items, depth + 1);
  }
}
