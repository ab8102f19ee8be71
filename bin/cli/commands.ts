// The one table that drives both dispatch and help. Each command's code is in commands/<name>.ts.
import { type Arguments, FLAGS, type Flag, UsageError } from "./arguments/parse.ts";
import { didYouMean } from "./arguments/suggest.ts";

interface Command {
  /** `<x>` is required, `[x]` is optional, and `…` repeats. */
  args?: string;
  summary: string;
  flags?: Flag[];
}

const FILTERS: Flag[] = ["since", "until", "project"];
const REPORT: Flag[] = ["json", ...FILTERS];

const COMMANDS: Record<string, Command> = {
  top: { args: "[N=15]", summary: "the rules you break most", flags: REPORT },
  calques: { args: "[N=30]", summary: "word-for-word translations from Portuguese", flags: REPORT },
  search: { args: "<term…>", summary: "corrections with these words, or an FTS5 query", flags: [...REPORT, "limit"] },
  "by-project": { summary: "corrections per project", flags: REPORT },
  "by-month": { summary: "corrections per month", flags: REPORT },
  recent: { args: "[N=20]", summary: "the newest corrections", flags: REPORT },
  rule: { args: "<rule_id>", summary: "every correction under one rule", flags: REPORT },
  count: { summary: "rows per source", flags: REPORT },
  progress: { summary: "errors per 100 words, a verdict, and what to study", flags: [...REPORT, "weekly"] },
  drill: { args: "[N=10]", summary: "practise your own mistakes", flags: ["rule"] },
  rules: { summary: "every rule, with its count", flags: REPORT },
  pause: { args: "[30m|2h|3d]", summary: "turn the notes off", flags: ["project"] },
  resume: { summary: "turn the notes on again", flags: ["project"] },
  forget: { args: "[id…]", summary: "erase corrections for good", flags: ["project"] },
  retag: { args: "<rule_id> [id…]", summary: "move corrections to another rule", flags: ["from"] },
  export: { summary: "write your data to stdout", flags: ["format", ...FILTERS] },
  import: { args: "<file…>", summary: "merge in exports (- is stdin)" },
  backfill: { args: "[path…]", summary: "read past transcripts" },
  setup: {
    summary: "link the files, add the contract, register the hooks",
    flags: ["dry-run", "remove", "show-payload"],
  },
  doctor: { summary: "check that capture works", flags: ["json"] },
};

export function checkUsage(name: string, { args, flags }: Arguments): void {
  const command = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  if (!command) throw new UsageError(`unknown command "${name}"${didYouMean(name, Object.keys(COMMANDS))}`);
  const stray = Object.keys(flags).find((flag) => !command.flags?.includes(flag as Flag));
  if (stray) throw new UsageError(`${name} does not take --${stray}`);
  if (command.args?.startsWith("<") && !args.length) throw new UsageError(`${name} needs ${command.args}`);
  const extra = command.args?.includes("…") ? undefined : args[command.args ? 1 : 0];
  if (extra !== undefined) throw new UsageError(`${name} does not take "${extra}"`);
}

export function helpText(): string {
  const row = (name: string, meaning: string): string => `  ${name.padEnd(23)}${meaning}`;
  return [
    "Usage: eng-stats <command> [options]",
    "",
    "Commands:",
    ...Object.entries(COMMANDS).map(([name, { args = "", summary }]) => row(`${name} ${args}`, summary)),
    "",
    "Options (the first four are for top to progress):",
    ...Object.entries(FLAGS).map(([name, [value, meaning]]) => row(`--${name} ${value}`, meaning)),
  ].join("\n");
}
