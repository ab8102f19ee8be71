// The one table of commands, which drives the checks of usage, the help and completion.
import { type Arguments, didYouMean, FLAGS, type Flag, UsageError } from "./arguments.ts";

export interface Command {
  /** `<x>` is required, `[x]` is optional, and `…` repeats. */
  args?: string;
  summary: string;
  flags?: Flag[];
  /** What follows the command's name in its example. */
  example: string;
}

const PERIOD: Flag[] = ["since", "until", "project"];
const FILTERS: Flag[] = [...PERIOD, "rule"];
const LISTING: Flag[] = ["json", ...PERIOD];
const REPORT: Flag[] = [...LISTING, "rule"];

/** In the order of the help. */
const GROUPS = {
  "Every day": {
    status: {
      summary: "the home screen; eng-stats alone shows it too",
      flags: ["json", "short"],
      example: "--short",
    },
    drill: {
      args: "[N|rule_id]",
      summary: "today's ten questions, or N, or one rule's",
      flags: [...FILTERS, "line"],
      example: "5 --since 2w",
    },
    explain: {
      args: "[rule_id|id]",
      summary: "a rule's lesson, with your own mistakes",
      flags: [...LISTING, "focus", "here", "root"],
      example: "present-perfect",
    },
    progress: {
      summary: "your mistakes and your practice, by month",
      flags: [...REPORT, "weekly"],
      example: "--weekly",
    },
  },
  "Your mistakes": {
    top: {
      args: "[N=15]",
      summary: "the rules you break most",
      flags: REPORT,
      example: "5 --since 30d",
    },
    recent: {
      args: "[N=20]",
      summary: "the newest mistakes",
      flags: [...REPORT, "here", "root"],
      example: "--since today",
    },
    search: {
      args: "<term…>",
      summary: "mistakes with these words, or an FTS5 query",
      flags: [...REPORT, "limit"],
      example: "depends of",
    },
    rule: {
      args: "<rule_id>",
      summary: "the mistakes under one rule",
      flags: LISTING,
      example: "make-vs-do",
    },
    rules: { summary: "every rule, with its count", flags: LISTING, example: "--since 30d" },
    calques: {
      args: "[N=30]",
      summary: "word-for-word translations from Portuguese",
      flags: REPORT,
      example: "10",
    },
    "by-project": { summary: "mistakes per project", flags: REPORT, example: "--since 2026-03" },
    "by-month": { summary: "mistakes per month", flags: REPORT, example: "--rule missing-subject" },
    count: { summary: "mistakes per source: live or backfill", flags: REPORT, example: "--json" },
  },
  Privacy: {
    pause: {
      args: "[30m|2h|3d]",
      summary: "turn the notes off",
      flags: ["project"],
      example: "2h --project shop",
    },
    resume: { summary: "turn the notes on again", flags: ["project"], example: "--project shop" },
    forget: {
      args: "[id…]",
      summary: "erase mistakes for good",
      flags: ["project"],
      example: "12 15",
    },
  },
  "Your data": {
    retag: {
      args: "<rule_id> [id…]",
      summary: "move mistakes to another rule",
      flags: ["from"],
      example: "make-vs-do 12 15",
    },
    export: {
      args: "[file]",
      summary: "save your data in a file, or print it",
      flags: ["format", ...FILTERS],
      example: "--format anki > cards.txt",
    },
    import: {
      args: "<file…>",
      summary: "merge in exports (- is stdin)",
      example: "laptop.jsonl desktop.jsonl",
    },
    backfill: { args: "[path…]", summary: "read past transcripts", example: "~/.claude/projects" },
  },
  Install: {
    setup: {
      summary: "install the links, the contract and the hooks",
      flags: ["dry-run", "remove", "show-payload"],
      example: "--dry-run",
    },
    doctor: { summary: "check that everything works", flags: ["json"], example: "--json" },
    completion: {
      args: "<bash|zsh|fish>",
      summary: "print your shell's completion script",
      example: "fish | source",
    },
  },
} satisfies Record<string, Record<string, Command>>;

type Groups = typeof GROUPS;
export type CommandName = { [Title in keyof Groups]: keyof Groups[Title] }[keyof Groups];

export const COMMANDS: Record<string, Command> = Object.assign({}, ...Object.values(GROUPS));

const findCommand = (name: string): Command | undefined =>
  Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;

/** Words that people try, and the command that each one means. */
const MEANT: [typed: RegExp, command: string][] = [
  [/^(?:words?|vocab\w*)$/, "rule portuguese-word"],
  [/^(?:lessons?|learn|study)$/, "explain"],
  [/^(?:practi[cs]e|quiz)$/, "drill"],
];

function suggestCommand(name: string): string {
  const meant = MEANT.find(([typed]) => typed.test(name))?.[1];
  return meant ? `; did you mean eng-stats ${meant}?` : didYouMean(name, Object.keys(COMMANDS));
}

export function checkUsage(name: string, { args, flags }: Arguments): asserts name is CommandName {
  const command = findCommand(name);
  if (!command) throw new UsageError(`unknown command "${name}"${suggestCommand(name)}`);
  const stray = Object.keys(flags).find((flag) => !command.flags?.includes(flag as Flag));
  if (stray) throw new UsageError(`${name} does not take --${stray}`);
  if (command.args?.startsWith("<") && !args.length) {
    throw new UsageError(`${name} needs ${command.args}`);
  }
  const extra = command.args?.includes("…") ? undefined : args[command.args ? 1 : 0];
  if (extra !== undefined) throw new UsageError(`${name} does not take "${extra}"`);
}

const row = (name: string, meaning: string): string => `  ${name.padEnd(26)} ${meaning}`;

const optionRow = (flag: Flag): string => row(`--${flag} ${FLAGS[flag][0]}`, FLAGS[flag][1]);

/** For one command, or else for all. */
export function helpText(name = ""): string {
  const command = findCommand(name);
  return (command ? commandHelp(name, command) : generalHelp()).join("\n");
}

const generalHelp = (): string[] => [
  "Usage: eng-stats [command] [options]",
  "",
  ...Object.entries(GROUPS).flatMap(([title, commands]) => [
    `${title}:`,
    ...Object.entries<Command>(commands).map(([name, { args = "", summary }]) =>
      row(`${name} ${args}`, summary),
    ),
    "",
  ]),
  "eng-stats <command> --help shows its options. --version shows the version.",
];

const commandHelp = (name: string, { args, summary, flags, example }: Command): string[] => [
  ["Usage: eng-stats", name, args, flags && "[options]"].filter(Boolean).join(" "),
  "",
  `${summary.replace(/^./, (first) => first.toUpperCase())}.`,
  ...(flags ? ["", "Options:", ...flags.map(optionRow)] : []),
  "",
  "Example:",
  `  eng-stats ${name} ${example}`,
];
