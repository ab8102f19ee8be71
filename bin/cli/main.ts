// Dispatch, and the only error boundary.
import { causeOf, codeOf } from "../../hooks/lib/errors.ts";
import { databasePath } from "../../hooks/lib/paths.ts";
import manifest from "../../package.json";
import { type Arguments, parseArguments, UsageError } from "./arguments/parse.ts";
import { checkUsage, helpText } from "./commands.ts";
import { print, warn } from "./terminal/output.ts";

async function main(): Promise<void> {
  const { args: words, flags } = parseArguments(process.argv.slice(2));
  const [name, ...args] = words;
  if (flags.version) return print(manifest.version);
  if (flags.help || name === undefined || name === "help") return print(helpText());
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
