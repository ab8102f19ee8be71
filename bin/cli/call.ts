// What the user typed after the command's name.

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

export interface Call {
  args: string[];
  flags: Flags;
}

/** A mistake in the command line: exit 2. */
export class UsageError extends Error {}

export function parseCall(words: string[]): Call {
  const args: string[] = [];
  const flags: Record<string, string | true> = {};
  const rest = words.map((word) => (word === "-h" ? "--help" : word));
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") args.push(...rest.splice(0));
    // A single dash starts no option, so `search -ing` and `import -` need no escape.
    else if (!word.startsWith("--")) args.push(word);
    else {
      const [, name = "", attached] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      if (!Object.hasOwn(FLAGS, name))
        throw new UsageError(`unknown option --${name}${didYouMean(name, Object.keys(FLAGS), "--")}`);
      const [takes] = FLAGS[name as Flag];
      if (!takes && attached !== undefined) throw new UsageError(`--${name} takes no value`);
      const value = !takes || (attached ?? (rest[0]?.startsWith("--") ? "" : rest.shift()));
      if (!value) throw new UsageError(`--${name} needs a value: --${name} ${takes}`);
      flags[name] = value;
    }
  }
  return { args, flags };
}

export function positiveInteger(text: string, what: string): number {
  if (!/^0*[1-9]\d{0,14}$/.test(text)) throw new UsageError(`${what} must be a whole number above 0, not "${text}"`);
  return Number(text);
}

/** The end of an error message that suggests the nearest known word, if one is near. */
export function didYouMean(typed: string, known: string[], prefix = ""): string {
  const score = (word: string): number =>
    Math.min(editDistance(typed, word), word.includes(typed) && typed.length > 2 ? 2 : Infinity);
  const [nearest] = known.toSorted((a, b) => score(a) - score(b));
  return nearest && score(nearest) <= Math.max(2, typed.length / 3) ? `; did you mean ${prefix}${nearest}?` : "";
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, at) => at);
  for (const [i, char] of [...from].entries()) {
    const above = row;
    let left = i + 1;
    row = above.map((cost, j) => {
      if (j > 0) left = Math.min(cost + 1, left + 1, (above[j - 1] ?? 0) + Number(char !== to[j - 1]));
      return left;
    });
  }
  return row.at(-1) ?? 0;
}
