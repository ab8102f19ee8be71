// Carries one request to the user's own Claude: through the pane's conversation, or `claude -p`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { findSetting, settingIn, userSettingsPaths } from "#lib/claude/settings.ts";
import { absolutePath, causeOf } from "#lib/files.ts";
import { isFields, parseJson } from "#lib/text.ts";
import type { Prompt } from "./prompt.ts";
import { inPane, print, toJson } from "./terminal.ts";

type Request = { system: string; prompt: string };
type Reply = { text: string } | { failure: string };

const WAIT_MS = 30_000;
const TOO_SLOW: Reply = { failure: `Claude did not reply in ${WAIT_MS / 1000} seconds.` };
/** The pane takes a line that starts with this for a request. No printed text can hold it. */
const REQUEST_MARK = "\u0005";

export const canAskClaude = (): boolean => inPane() || Bun.which("claude") !== null;

export function askClient(prompt: Prompt, request: Request): Promise<Reply> {
  return inPane() ? askPane(prompt, request) : prompt.waitFor((stop) => askCommand(request, stop));
}

function failed(cause: string): Reply {
  if (/\b401\b|authenticat/i.test(cause)) return { failure: `Your login was refused: ${cause}` };
  if (/\b429\b|rate.limit/i.test(cause)) return { failure: `You reached a rate limit: ${cause}` };
  return { failure: `Claude could not be asked: ${cause}` };
}

/** The mod answers with one line: what its client said. */
async function askPane(prompt: Prompt, request: Request): Promise<Reply> {
  print(REQUEST_MARK + toJson({ ...request, effort: "low", timeoutMs: WAIT_MS }));
  const result = parseJson((await prompt.nextLine()) ?? "");
  const { text, reason = "the pane closed", error = reason } = isFields(result) ? result : {};
  if (typeof text === "string") return { text };
  return reason === "aborted" ? TOO_SLOW : failed(String(error));
}

/** No CLAUDE.md, tools, hooks, transcript or plan mode. */
const FLAGS = [
  "-p",
  "--safe-mode",
  "--no-session-persistence",
  "--permission-mode",
  "default",
  "--tools",
  "",
];

function variables(): Record<string, string> {
  return {
    // Otherwise @~/a/file in a sentence sends that file.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    CLAUDE_CODE_EFFORT_LEVEL: "low",
    // Otherwise a refused login is tried again and again, in silence.
    CLAUDE_CODE_MAX_RETRIES: "0",
    ...(hasDeclinedKey() && { ANTHROPIC_API_KEY: "" }),
  };
}

/** A conversation asks before it uses an API key, and `claude -p` ignores the answer. */
function hasDeclinedKey(): boolean {
  const inSettings = findSetting(userSettingsPaths(), "env", "ANTHROPIC_API_KEY").value;
  const key = String(inSettings ?? process.env.ANTHROPIC_API_KEY ?? "").trim();
  const state = absolutePath(`${process.env.CLAUDE_CONFIG_DIR || "~"}/.claude.json`);
  const declined = settingIn(state, "customApiKeyResponses", "rejected");
  return Array.isArray(declined) && declined.includes(key.slice(-20));
}

async function askCommand(request: Request, stop: AbortSignal): Promise<Reply> {
  const timeout = AbortSignal.timeout(WAIT_MS);
  try {
    return await runCommand(request, AbortSignal.any([stop, timeout]));
  } catch (error) {
    if (stop.aborted) return { failure: "You stopped the wait." };
    return timeout.aborted ? TOO_SLOW : failed(causeOf(error));
  }
}

const KEPT_CHARACTERS = 4000;
const DRAIN_MS = 200;

async function runCommand({ system, prompt }: Request, signal: AbortSignal): Promise<Reply> {
  const env = variables();
  // The user's settings would beat the process's environment.
  const settings = JSON.stringify({ env, outputStyle: "default" });
  const args = ["--system-prompt", system, "--settings", settings, ...FLAGS];
  // The request names the folder, so it must not be a project's.
  const child = spawn("claude", args, {
    cwd: "/",
    env: { ...process.env, ...env, PWD: "/" },
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] = (output[name] + text).slice(-KEPT_CHARACTERS);
    });
  }
  // If it ends without reading, its exit code tells why.
  child.stdin.on("error", () => {}).end(prompt);
  // A wrapper script has children of its own, so the whole group goes.
  const kill = (): unknown => child.pid && process.kill(-child.pid, "SIGKILL");
  signal.addEventListener("abort", kill);
  const closed = new Promise((resolve) => child.on("close", resolve));

  const [code] = await once(child, "exit", { signal }).finally(() => {
    signal.removeEventListener("abort", kill);
    // A process that it left behind may hold the pipes for ever.
    setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], DRAIN_MS).unref();
  });
  await closed;
  const text = Bun.stripANSI(output.stdout).trim();
  if (code === 0) return { text };
  return failed((text || output.stderr.trim()).split("\n").at(-1) || `it ended with ${code}`);
}
