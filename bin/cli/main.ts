// Dispatch, and the only error boundary.
import { causeOf, codeOf, databasePath } from "../../hooks/lib/files.ts";
import manifest from "../../package.json";
import { parseArguments, UsageError } from "./arguments.ts";
import { checkUsage, helpText } from "./commands.ts";
import { onTerminal, print, warn } from "./terminal.ts";

/** Any other command has a file of its own name in commands/. */
const SHARED_FILES = {
  reports: ["top", "calques", "search", "by-project", "by-month", "recent", "count"],
  rules: ["rule"],
  pause: ["resume"],
  edits: ["forget", "retag"],
  exchange: ["export", "import"],
};

async function main(): Promise<void> {
  const { args: words, flags } = parseArguments(process.argv.slice(2));
  const [typed, ...args] = words;
  if (flags.version) return print(manifest.version);
  if (typed === "help") return print(helpText(args[0]));
  if (flags.help || (typed === undefined && !onTerminal())) return print(helpText(typed));
  const name = typed ?? "status";
  checkUsage(name, { args, flags });
  const [file = name] = Object.entries(SHARED_FILES).find(([, names]) => names.includes(name)) ?? [];
  // Loading every command would cost each of them about 10 ms.
  const { default: runners } = await import(`./commands/${file}.ts`);
  await runners[name]({ args, flags });
}

try {
  await main();
} catch (error) {
  const isUsage = error instanceof UsageError;
  const needsPath = codeOf(error).startsWith("SQLITE") && !causeOf(error).startsWith(databasePath());
  warn(needsPath ? `${databasePath()}: ${causeOf(error)}` : causeOf(error));
  if (isUsage) warn("see eng-stats --help");
  process.exitCode = isUsage ? 2 : 1;
}
