// Dispatch, and the only error boundary.
import { causeOf, codeOf } from "../../hooks/lib/errors.ts";
import { databasePath } from "../../hooks/lib/paths.ts";
import manifest from "../../package.json";
import { type Arguments, parseArguments, UsageError } from "./arguments/parse.ts";
import { checkUsage } from "./commands.ts";
import { helpText } from "./help.ts";
import { print, warn } from "./terminal/output.ts";
import { onTerminal } from "./terminal/style.ts";

async function main(): Promise<void> {
  const { args: words, flags } = parseArguments(process.argv.slice(2));
  const [typed, ...args] = words;
  if (flags.version) return print(manifest.version);
  if (typed === "help") return print(helpText(args[0]));
  if (flags.help || (typed === undefined && !onTerminal())) return print(helpText(typed));
  const name = typed ?? "status";
  checkUsage(name, { args, flags });
  // Loading every command would cost each of them about 10 ms.
  const command: { run: (given: Arguments) => unknown } = await import(`./commands/${name}.ts`);
  await command.run({ args, flags });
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
