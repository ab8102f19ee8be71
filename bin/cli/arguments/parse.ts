// What the user typed on the command line.
import { didYouMean } from "./suggest.ts";

export const FLAGS = {
  json: ["", "print JSON"],
  since: ["WHEN", "from a date (2026-03-14), a month (2026-03) or days ago (30d)"],
  until: ["WHEN", "up to and including that date or month"],
  project: ["NAME", "only this project"],
  limit: ["N", "search: how many rows (default 50)"],
  weekly: ["", "progress: a row per week"],
  rule: ["ID", "drill: only this rule"],
  from: ["ID", "retag: every correction stored or proposed under this id"],
  format: ["NAME", "export: jsonl (default), csv or anki"],
  "dry-run": ["", "setup: show the changes and make none"],
  remove: ["", "setup: undo it and keep the data"],
  "show-payload": ["", "setup: leave the JSON comment visible in Claude Code"],
  help: ["", "print this text"],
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
  const rest = words.map((word) => (word === "-h" ? "--help" : word));
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, attached] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (word === "--") args.push(...rest.splice(0));
    else if (name === undefined) args.push(word);
    else flags[name] = readValue(name, attached, rest);
  }
  return { args, flags };
}

function readValue(name: string, attached: string | undefined, rest: string[]): string | true {
  if (!Object.hasOwn(FLAGS, name))
    throw new UsageError(`unknown option --${name}${didYouMean(name, Object.keys(FLAGS), "--")}`);
  const [takes] = FLAGS[name as Flag];
  if (!takes && attached !== undefined) throw new UsageError(`--${name} takes no value`);
  if (!takes) return true;
  const value = attached ?? (rest[0]?.startsWith("--") ? undefined : rest.shift());
  if (!value) throw new UsageError(`--${name} needs a value: --${name} ${takes}`);
  return value;
}

export function positiveInteger(text: string, what: string): number {
  if (!/^0*[1-9]\d{0,14}$/.test(text)) throw new UsageError(`${what} must be a whole number above 0, not "${text}"`);
  return Number(text);
}

export const readIds = (args: string[]): number[] => [...new Set(args.map((arg) => positiveInteger(arg, "an id")))];
