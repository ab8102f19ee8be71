// What the user typed on the command line.
import { didYouMean } from "./suggest.ts";

export const FLAGS = {
  json: ["", "print JSON"],
  since: ["WHEN", "from 2026-03-14, 2026-03, 30d or 2w ago, or today"],
  until: ["WHEN", "up to and including that date or month"],
  project: ["NAME", "only this project"],
  rule: ["ID", "only this rule"],
  short: ["", "one line, for Claude Code's status line"],
  focus: ["", "explain all your focus rules"],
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
