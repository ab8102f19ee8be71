// The installed Claude Code, and the hook events that it knows.

export const LOG_HOOK = "log-english-notes.ts";
const GUIDE_HOOK = "guide-english-notes.ts";

/** Timeouts are in seconds. `since` is the first Claude Code that knows the event. `orElse` is what its lack costs. */
export const HOOKS = [
  { event: "Stop", script: LOG_HOOK, timeout: 10, since: "1.0.38", orElse: "nothing is stored" },
  { event: "SessionEnd", script: LOG_HOOK, timeout: 5, since: "1.0.85", orElse: "an interrupted last turn is missed" },
  { event: "SessionStart", script: GUIDE_HOOK, timeout: 5, since: "1.0.62", orElse: "Claude never hears your focus" },
  {
    event: "UserPromptSubmit",
    script: GUIDE_HOOK,
    timeout: 5,
    since: "1.0.54",
    orElse: "Claude never hears of a pause",
  },
  { event: "MessageDisplay", script: "hide-english-notes.ts", timeout: 3, since: "2.1.152" },
];

/** Undefined if there is no `claude` on PATH, or it does not say. */
export function clientVersion(): string | undefined {
  const claude = Bun.which("claude");
  if (!claude) return undefined;
  try {
    return /\d+\.\d+\.\d+/.exec(Bun.spawnSync([claude, "--version"], { timeout: 10_000 }).stdout.toString())?.[0];
  } catch {
    return undefined;
  }
}

/** Before 2.1.101, one of these in settings.json makes Claude Code ignore the whole file. */
export const unknownEvents = (version: string | undefined): string[] =>
  HOOKS.filter(({ since }) => version && Bun.semver.order(version, since) < 0).map(({ event }) => event);
