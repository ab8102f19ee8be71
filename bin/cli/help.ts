// The text of --help.
import { FLAGS, type Flag } from "./arguments/parse.ts";
import { COMMANDS, type Command, GROUPS } from "./commands.ts";

const row = (name: string, meaning: string): string => `  ${name.padEnd(26)} ${meaning}`;

function optionRow(flag: Flag): string {
  const [value, meaning] = FLAGS[flag];
  return row(`--${flag} ${value}`, meaning);
}

/** For one command, or else for all. */
export function helpText(name = ""): string {
  const command = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  return (command ? commandHelp(name, command) : generalHelp()).join("\n");
}

const generalHelp = (): string[] => [
  "Usage: eng-stats <command> [options]",
  "",
  ...Object.entries(GROUPS).flatMap(([title, commands]) => [
    `${title}:`,
    ...Object.entries(commands).map(([name, { args = "", summary }]) => row(`${name} ${args}`, summary)),
    "",
  ]),
  "Options (eng-stats <command> --help shows which ones a command takes):",
  ...(Object.keys(FLAGS) as Flag[]).map(optionRow),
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
