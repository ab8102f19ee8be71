// Our hooks in Claude Code's settings.json.
import { join } from "node:path";
import { causeOf } from "../../../hooks/lib/errors.ts";
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { configDir, tilde } from "../../../hooks/lib/paths.ts";
import { type Fields, isFields } from "../../../hooks/lib/text/fields.ts";
import { type Change, rewrite } from "./change.ts";
import { hookCommand, isGenerated } from "./hook-command.ts";
import { appendJson, type JsonPath, removeJson } from "./json-edit.ts";

export const LOG_HOOK = "log-english-notes.ts";

/** Timeouts are in seconds. */
export const HOOKS = [
  { event: "Stop", script: LOG_HOOK, timeout: 10 },
  { event: "SessionEnd", script: LOG_HOOK, timeout: 5 },
  { event: "MessageDisplay", script: "hide-english-notes.ts", timeout: 3 },
];

export interface Registered {
  event: string;
  path: JsonPath;
  command: string;
  hook: Fields;
}

export type Settings = Fields & { hooks?: Record<string, ({ hooks?: unknown } | null)[]> };

export const settingsPath = (): string => join(configDir(), "settings.json");

function parseSettings(text: string, path: string = settingsPath()): Settings {
  try {
    const settings: unknown = JSON.parse(text.trim() || "{}");
    if (!isFields(settings)) throw new Error("it must hold an object");
    const { hooks = {} } = settings;
    if (!isFields(hooks)) throw new Error('"hooks" must be an object');
    const misshapen = HOOKS.find(({ event }) => event in hooks && !Array.isArray(hooks[event]));
    if (misshapen) throw new Error(`"hooks.${misshapen.event}" must be an array`);
    return settings;
  } catch (error) {
    throw new Error(`${path} is not valid: ${causeOf(error)}`);
  }
}

export const readSettings = (path: string): Settings => parseSettings(readIfPresent(path), path);

export const hooksOn = (event: string): Registered[] =>
  registeredHooks(readSettings(settingsPath())).filter((hook) => hook.event === event);

/** Every hook that runs one of our scripts or the shell version's. */
function registeredHooks(settings: Settings): Registered[] {
  const itemsOf = (list: unknown): [number, Fields][] =>
    Array.isArray(list) ? [...list.entries()].filter(([, item]) => isFields(item)) : [];
  const found: Registered[] = [];
  for (const [event, groups] of Object.entries(settings.hooks ?? {})) {
    for (const [groupAt, group] of itemsOf(groups)) {
      for (const [at, hook] of itemsOf(group.hooks)) {
        found.push({ event, path: ["hooks", event, groupAt, "hooks", at], command: String(hook.command), hook });
      }
    }
  }
  return found.filter(({ command }) => /(?<![\w-])(log|hide)-english-notes\.(ts|sh)\b/.test(command));
}

/** A command that chains ours with something else of the user's is not ours to delete. */
const isOnlyOurs = (command: string): boolean =>
  isGenerated(command) || !/[;&|\n]/.test(command.replace(/\d?>&\d|&>|(\|\||;)\s*(true|:|exit 0)\s*$/g, ""));

/** The change that leaves exactly the wanted events registered. */
export function planHooks(events: string[]): Change[] {
  const original = readIfPresent(settingsPath());
  const registered = registeredHooks(parseSettings(original));
  const chained = registered.filter(({ command }) => !isOnlyOurs(command));
  const stale = new Set(registered.filter((found) => !chained.includes(found)));
  const lines: string[] = [];
  let text = original.trim() ? original : "{}\n";

  for (const { event, script, timeout } of HOOKS.filter(({ event }) => events.includes(event))) {
    if (chained.some((found) => found.event === event && found.command.includes(script))) continue;
    const candidates = [...stale].filter((found) => found.event === event);
    const current = candidates.find(({ command, hook }) => command === hookCommand(script, command) && !hook.async);
    if (current) stale.delete(current);
    else {
      const previous = candidates[0] ?? registered.find(({ event }) => event === "Stop");
      const command = hookCommand(script, previous?.command);
      text = addGroup(text, event, { hooks: [{ type: "command", command, timeout }] });
      lines.push(`+ ${event}: ${script}`);
    }
  }
  // Last first, so that the earlier paths stay true.
  for (const { event, path, command } of [...stale].reverse()) {
    text = removeHook(text, path);
    lines.unshift(`- ${event}: ${isGenerated(command) ? /[\w-]+\.ts/.exec(command) : command}`);
  }
  const kept = chained.map(({ event, command }) => ({
    lines: [`keep your own ${event} command in ${tilde(settingsPath())}`, command],
  }));
  return lines.length ? [...kept, rewrite(settingsPath(), Buffer.from(text), lines)] : kept;
}

function addGroup(text: string, event: string, group: Fields): string {
  const { hooks } = parseSettings(text);
  if (!hooks) return appendJson(text, [], { [event]: [group] }, "hooks");
  return hooks[event] ? appendJson(text, ["hooks", event], group) : appendJson(text, ["hooks"], [group], event);
}

/** Removes a hook, with the group, event and "hooks" object that held nothing else. */
function removeHook(text: string, path: JsonPath): string {
  const settings = parseSettings(text);
  const sizeAt = (length: number): number =>
    Object.keys(path.slice(0, length).reduce((value, step) => value[step] as Fields, settings as Fields)).length;
  if (sizeAt(4) > 1) return removeJson(text, path);
  if (sizeAt(2) > 1) return removeJson(text, path.slice(0, 3));
  return removeJson(text, path.slice(0, sizeAt(1) > 1 ? 2 : 1));
}
