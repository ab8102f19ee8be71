// The one table that drives both dispatch and help. A command's code loads only when it is called.
import { type Call, FLAGS, type Flag } from "./call.ts";

export interface Command {
  /** `<x>` is required, `[x]` is optional, and `…` repeats. */
  args: string;
  summary: string;
  flags: Flag[];
  run: (call: Call) => Promise<void>;
}

function command<Name extends string>(
  args: string,
  summary: string,
  flags: Flag[],
  load: () => Promise<Record<NoInfer<Name>, (call: Call) => void | Promise<void>>>,
  name: Name,
): Command {
  return { args, summary, flags, run: async (call) => (await load())[name](call) };
}

const FILTERS: Flag[] = ["since", "until", "project"];
const QUERY: Flag[] = ["json", ...FILTERS];
const queries = (): Promise<typeof import("./queries.ts")> => import("./queries.ts");

export const COMMANDS: Record<string, Command> = {
  top: command("[N=15]", "the rules you break most", QUERY, queries, "top"),
  calques: command("[N=30]", "word-for-word translations from Portuguese", QUERY, queries, "calques"),
  search: command("<term…>", "corrections with these words, or an FTS5 query", [...QUERY, "limit"], queries, "search"),
  "by-project": command("", "corrections per project", QUERY, queries, "byProject"),
  "by-month": command("", "corrections per month", QUERY, queries, "byMonth"),
  recent: command("[N=20]", "the newest corrections", QUERY, queries, "recent"),
  rule: command("<rule_id>", "every correction under one rule", QUERY, queries, "rule"),
  count: command("", "rows per source", QUERY, queries, "count"),
  progress: command(
    "",
    "errors per 100 words, a verdict, and what to study",
    [...QUERY, "weekly"],
    () => import("./progress.ts"),
    "progress",
  ),
  drill: command("[N=10]", "practise your own mistakes", ["rule"], () => import("./drill.ts"), "drill"),
  forget: command("<id…>", "erase corrections for good", [], () => import("./curate.ts"), "forget"),
  retag: command("<rule_id> [id…]", "move corrections to another rule", ["from"], () => import("./curate.ts"), "retag"),
  export: command("", "write your data to stdout", ["format", ...FILTERS], () => import("./export.ts"), "exportData"),
  import: command("<file|->", "merge in an export", [], () => import("./import.ts"), "importData"),
  backfill: command("[path…]", "read past transcripts", [], () => import("./backfill.ts"), "backfill"),
  setup: command(
    "",
    "link the files, add the contract, register the hooks",
    ["dry-run", "remove", "show-payload"],
    () => import("./setup.ts"),
    "setup",
  ),
  doctor: command("", "check that capture works", ["json"], () => import("./doctor.ts"), "doctor"),
};

export function helpText(): string {
  const row = (name: string, meaning: string): string => `  ${name.padEnd(23)}${meaning}`;
  return [
    "Usage: eng-stats <command> [options]",
    "",
    "Commands:",
    ...Object.entries(COMMANDS).map(([name, { args, summary }]) => row(`${name} ${args}`, summary)),
    "",
    "Options (the first four are for top to progress):",
    ...Object.entries(FLAGS).map(([name, [value, meaning]]) => row(`--${name} ${value}`, meaning)),
  ].join("\n");
}
