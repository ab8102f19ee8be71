// What the user typed on the command line: first the words and flags, then the filters that they
// name.
import { currentPlace } from "#lib/claude/folders.ts";
import { isRule, loadRules, NOVEL, PORTUGUESE_WORD, type Rules } from "#lib/english/rules.ts";
import { normalizeId } from "#lib/english/rules-file.ts";
import { absolutePath } from "#lib/files.ts";
import { lastName, placeOf, type Scope } from "#lib/project.ts";
import { type Filter, inProject } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { DAY_MS, localDay, timestamp } from "#lib/time.ts";
import { editDistance } from "./diff.ts";
import { hasProject, knownProjects, storedRuleIds } from "./queries/reports.ts";
import { plain, tilde, warn } from "./terminal.ts";

export const FLAGS = {
  json: ["", "print JSON"],
  since: ["WHEN", "2026-03-14, 2026-03, 30d, 2w or today"],
  until: ["WHEN", "up to and including that date or month"],
  project: ["NAME", "only this project; a path covers its subfolders"],
  here: ["", "only sentences typed in exactly this folder"],
  root: ["FOLDER", "with --here: use this folder while you are in it"],
  rule: ["ID", "only this rule"],
  short: ["", "one line, for Claude Code's status line"],
  focus: ["", "explain all your focus rules"],
  line: ["WIDTH", "print the next line for Claude Code's prompt"],
  weekly: ["", "a row per week"],
  limit: ["N", "how many rows a search shows (default 50)"],
  from: ["ID", "retag all that is stored or proposed under this id"],
  format: ["jsonl|csv|anki", "the format of the export (default jsonl)"],
  "dry-run": ["", "show what setup would change, and change nothing"],
  remove: ["", "undo the setup and keep the data"],
  "show-payload": ["", "leave the JSON comment visible in Claude Code"],
  help: ["", "print the help"],
  version: ["", "print the version"],
} as const satisfies Record<string, readonly [value: string, meaning: string]>;

export type Flag = keyof typeof FLAGS;
export type Flags = { [Name in Flag]?: (typeof FLAGS)[Name][0] extends "" ? true : string };

export interface Arguments {
  args: string[];
  flags: Flags;
}

/** A mistake in the command line: exit 2. */
export class UsageError extends Error {}

/** util.parseArgs would refuse `search -ing`. Here only a double dash starts an option. */
export function parseArguments(words: string[]): Arguments {
  const args: string[] = [];
  const flags: Record<string, string | true> = {};
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, attached] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (word === "--") args.push(...rest.splice(0));
    else if (word === "-h") flags.help = true;
    else if (name === undefined) args.push(word);
    else flags[name] = readValue(name, attached, rest);
  }
  return { args, flags };
}

function readValue(name: string, attached: string | undefined, rest: string[]): string | true {
  if (!Object.hasOwn(FLAGS, name)) {
    throw new UsageError(`unknown option --${name}${didYouMean(name, Object.keys(FLAGS), "--")}`);
  }
  const [takes] = FLAGS[name as Flag];
  if (!takes && attached !== undefined) throw new UsageError(`--${name} takes no value`);
  if (!takes) return true;
  const value = attached ?? (/^(?:--|-h$)/.test(rest[0] ?? "") ? undefined : rest.shift());
  if (!value) throw new UsageError(`--${name} needs a value: --${name} ${takes}`);
  return value;
}

export function positiveInteger(text: string, what: string): number {
  if (!/^0*[1-9]\d{0,14}$/.test(text)) {
    throw new UsageError(`${what} must be a whole number above 0, not "${text}"`);
  }
  return Number(text);
}

export const readIds = (args: string[]): number[] => [
  ...new Set(args.map((arg) => positiveInteger(arg, "an id"))),
];

export function readFilter(db: Database, flags: Flags): Filter {
  const since = flags.since ? timestamp(parseBound(flags.since, "since")) : null;
  const until = flags.until ? timestamp(parseBound(flags.until, "until")) : null;
  if (since && until && since >= until) {
    throw new UsageError(`--since ${flags.since} is later than --until ${flags.until}`);
  }
  // /english asks for Portuguese words, also where the user's own rules lack that id.
  const rule = flags.rule
    ? readRuleId(flags.rule, loadRules(), [...storedRuleIds(db), PORTUGUESE_WORD])
    : null;
  const scope = readProject(flags.project);
  const doubt = scope.project && unknownProject(db, scope);
  if (doubt) warn(doubt);
  if (flags.root && !flags.here) throw new UsageError("--root goes only with --here");
  const here = flags.here ? (currentPlace(flags.root).folder ?? process.cwd()) : null;
  return { ...inProject(scope), since, until, rule, here };
}

/** The first instant of a date or month for `since`, and the first after it for `until`. */
function parseBound(typed: string, flag: "since" | "until"): number {
  const [, count, unit] = /^(\d{1,5})([dw])$/.exec(typed) ?? [];
  if (unit) return Date.now() - Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  const text = typed === "today" ? localDay(new Date()) : typed;
  const [year = 0, month = 0, day] = /^[1-8]\d{3}-\d\d(-\d\d)?$/.test(text)
    ? text.split("-").map(Number)
    : [];
  const start = new Date(year, month - 1, day ?? 1);
  if (!year || !localDay(start).startsWith(text)) {
    const forms = "a date (2026-03-14), a month (2026-03), days ago (30d), weeks ago (2w) or today";
    throw new UsageError(`--${flag} takes ${forms}, not "${text}"`);
  }
  if (flag === "since") return start.getTime();
  return (day ? new Date(year, month - 1, day + 1) : new Date(year, month)).getTime();
}

/** A message, if nothing is stored for the project. */
export function unknownProject(db: Database, scope: Scope): string | undefined {
  if (hasProject(db, inProject(scope))) return undefined;
  const hint = scope.folder ? "" : didYouMean(scope.project ?? "", knownProjects(db));
  return `nothing is stored for the project "${nameOf(scope)}"${hint}`;
}

/** A name, or a path such as `.` or `~/work/acme`. */
export function readProject(typed: string | undefined): Scope {
  if (typed === undefined || !/^\.\.?$|\//.test(typed)) return { project: typed ?? null };
  const path = absolutePath(typed);
  return { project: lastName(path), folder: placeOf(path).folder };
}

export const nameOf = ({ project, folder }: Scope): string =>
  plain(folder ? tilde(folder) : project);

/** The id that the user means: one of the rules, or one of the `stored` ids. */
export function readRuleId(
  typed: string,
  rules: Rules,
  stored: string[] = [],
  advice = "",
): string {
  const id = [typed, normalizeId(typed)].find((id) => stored.includes(id) || isRule(id, rules));
  if (id !== undefined) return id;
  const hint = didYouMean(normalizeId(typed), [...rules.keys(), NOVEL, ...stored]);
  throw new UsageError(`unknown rule "${typed}"${hint || "; eng-stats rules lists them"}${advice}`);
}

/** The end of an error message that suggests the nearest known word, if one is near. */
export function didYouMean(typed: string, known: string[], prefix = ""): string {
  const isPartOf = (word: string): boolean => typed.length > 2 && word.includes(typed);
  const distance = (word: string): number =>
    Math.min(editDistance(typed, word), isPartOf(word) ? 2 : Infinity);
  const [nearest] = known.toSorted((a, b) => distance(a) - distance(b));
  return nearest && distance(nearest) <= Math.max(2, typed.length / 3)
    ? `; did you mean ${prefix}${nearest}?`
    : "";
}

/** The letter of a duration such as 30m or 2w. */
export const UNIT_MS = { m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };
