// Runs the command that was typed, and turns any error into a message and an exit code.
import { causeOf, codeOf, databasePath } from "#lib/files.ts";
import manifest from "../../package.json";
import { type Arguments, parseArguments, UsageError } from "./arguments.ts";
import { type CommandName, checkUsage, helpText } from "./commands.ts";
import { print, warn } from "./terminal.ts";

type Runner = (typed: Arguments) => void | Promise<void>;

/** Loading every command would cost each of them about 10 ms. */
const RUNNERS: Record<CommandName, () => Promise<Runner>> = {
  status: async () => (await import("./commands/status.ts")).runStatus,
  drill: async () => (await import("./commands/drill.ts")).runDrill,
  explain: async () => (await import("./commands/explain.ts")).runExplain,
  progress: async () => (await import("./commands/progress.ts")).runProgress,
  top: async () => (await import("./commands/reports.ts")).runTop,
  recent: async () => (await import("./commands/reports.ts")).runRecent,
  search: async () => (await import("./commands/reports.ts")).runSearch,
  rule: async () => (await import("./commands/rule-reports.ts")).runRule,
  rules: async () => (await import("./commands/rule-reports.ts")).runRules,
  calques: async () => (await import("./commands/reports.ts")).runCalques,
  "by-project": async () => (await import("./commands/reports.ts")).runByProject,
  "by-month": async () => (await import("./commands/reports.ts")).runByMonth,
  count: async () => (await import("./commands/reports.ts")).runCount,
  pause: async () => (await import("./commands/pause.ts")).runPause,
  resume: async () => (await import("./commands/pause.ts")).runResume,
  forget: async () => (await import("./commands/forget.ts")).runForget,
  retag: async () => (await import("./commands/retag.ts")).runRetag,
  export: async () => (await import("./commands/exchange.ts")).runExport,
  import: async () => (await import("./commands/exchange.ts")).runImport,
  backfill: async () => (await import("./commands/backfill.ts")).runBackfill,
  setup: async () => (await import("./commands/setup.ts")).runSetup,
  doctor: async () => (await import("./commands/doctor.ts")).runDoctor,
  completion: async () => (await import("./commands/completion.ts")).runCompletion,
};

async function main(): Promise<void> {
  const { args: words, flags } = parseArguments(process.argv.slice(2));
  const [typed, ...args] = words;
  if (flags.version) return print(manifest.version);
  if (typed === "help") return print(helpText(args[0]));
  if (flags.help) return print(helpText(typed));
  const name = typed ?? "status";
  checkUsage(name, { args, flags });
  const run = await RUNNERS[name]();
  await run({ args, flags });
}

try {
  await main();
} catch (error) {
  const isUsage = error instanceof UsageError;
  const needsPath =
    codeOf(error).startsWith("SQLITE") && !causeOf(error).startsWith(databasePath());
  warn(needsPath ? `${databasePath()}: ${causeOf(error)}` : causeOf(error));
  if (isUsage) warn("see eng-stats --help");
  process.exitCode = isUsage ? 2 : 1;
}
