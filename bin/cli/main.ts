// Dispatch, and the only error boundary.
import { causeOf, codeOf, databasePath, packageRoot } from "../../hooks/lib/home.ts";
import { didYouMean, type Flag, parseCall, UsageError } from "./call.ts";
import { COMMANDS, helpText } from "./commands.ts";
import { print, warn } from "./output.ts";

async function main(): Promise<void> {
  const {
    args: [name, ...args],
    flags,
  } = parseCall(process.argv.slice(2));
  if (flags.version) return print((await Bun.file(`${packageRoot}/package.json`).json()).version);
  if (flags.help || name === undefined || name === "help") return print(helpText());

  const command = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  if (!command) throw new UsageError(`unknown command "${name}"${didYouMean(name, Object.keys(COMMANDS))}`);
  const stray = Object.keys(flags).find((flag) => !command.flags.includes(flag as Flag));
  if (stray) throw new UsageError(`${name} does not take --${stray}`);
  if (command.args.startsWith("<") && !args.length) throw new UsageError(`${name} needs ${command.args}`);
  const extra = command.args.includes("…") ? undefined : args[command.args ? 1 : 0];
  if (extra !== undefined) throw new UsageError(`${name} does not take "${extra}"`);
  await command.run({ args, flags });
}

try {
  await main();
} catch (error) {
  const isUsage = error instanceof UsageError;
  warn(`${codeOf(error).startsWith("SQLITE") ? `${databasePath}: ` : ""}${causeOf(error)}`);
  if (isUsage) warn("see eng-stats --help");
  process.exitCode = isUsage ? 2 : 1;
}
