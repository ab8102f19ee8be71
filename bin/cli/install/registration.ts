// How our hooks go in and out of Claude Code's settings, and what can keep them from running.
import { findSetting, managedPaths, settingIn, settingsPath } from "#lib/claude/settings.ts";
import { causeOf, readIfPresent } from "#lib/files.ts";
import { type Fields, isFields } from "#lib/text.ts";
import { shellWord, tilde } from "../terminal.ts";
import { assertUtf8, type Change, rewrite } from "./change.ts";
import { HOOKS, hookCommand, isOnlyOurs, scriptIn } from "./hooks.ts";
import { appendJson, type JsonPath, jsonSize, removeJson } from "./json-edit.ts";

interface Registered {
  event: string;
  path: JsonPath;
  command: string;
  hook: Fields;
}

type Settings = Fields & { hooks?: Fields };

/** Why Claude Code would skip this file, if it would. */
export function faultIn(path: string): string | undefined {
  try {
    readSettings(path);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}

/** The first of the files that has this key, if its value there turns our hooks off. */
function blockedBy(paths: string[], key: string): string | undefined {
  const { path, value } = findSetting(paths, key);
  const isOff = Array.isArray(value) ? value.includes("hooks") : value;
  return isOff ? path : undefined;
}

export function whyBlocked(
  paths: string[],
  managed = managedPaths(),
): { detail: string; fix: string } | undefined {
  const disabling = blockedBy(paths, "disableAllHooks");
  if (disabling) {
    return { detail: "hooks are disabled", fix: `remove disableAllHooks from ${tilde(disabling)}` };
  }
  for (const key of ["allowManagedHooksOnly", "strictPluginOnlyCustomization"]) {
    const policy = blockedBy(managed, key);
    if (policy) {
      return {
        detail: "a managed policy blocks your hooks",
        fix: `ask the owner of ${policy} about ${key}`,
      };
    }
  }
  return undefined;
}

/** Claude Code joins the lists of all settings files. */
export const excludedPatterns = (paths: string[]): string[] =>
  paths.flatMap((path) => settingIn(path, "claudeMdExcludes") ?? []).map(String);

function parseSettings(text: string): Settings {
  const settings: unknown = JSON.parse(text.trim() || "{}");
  if (!isFields(settings)) throw new Error("it must hold an object");
  const { hooks = {} } = settings;
  if (!isFields(hooks)) throw new Error('"hooks" must be an object');
  const misshapen = HOOKS.find(({ event }) => event in hooks && !Array.isArray(hooks[event]));
  if (misshapen) throw new Error(`"hooks.${misshapen.event}" must be an array`);
  return settings;
}

function readSettings(path: string = settingsPath()): Settings {
  try {
    return parseSettings(readIfPresent(path));
  } catch (error) {
    assertUtf8(path);
    throw new Error(`${path} is not valid: ${causeOf(error)}`);
  }
}

/**
 * The hooks in the user's settings that run one of our scripts or the shell version's. By default,
 * on any event.
 */
export function hooksOn(wanted?: string): Registered[] {
  const itemsOf = (list: unknown): [number, Fields][] =>
    Array.isArray(list) ? [...list.entries()].filter(([, item]) => isFields(item)) : [];
  const found: Registered[] = [];
  for (const [event, groups] of Object.entries(readSettings().hooks ?? {})) {
    for (const [groupAt, group] of itemsOf(groups)) {
      for (const [at, hook] of itemsOf(group.hooks)) {
        found.push({
          event,
          path: ["hooks", event, groupAt, "hooks", at],
          command: commandLine(hook),
          hook,
        });
      }
    }
  }
  return found.filter(({ event, command }) => event === (wanted ?? event) && scriptIn(command));
}

/** With `args`, Claude Code runs the program with no shell. */
function commandLine({ command, args }: Fields): string {
  return Array.isArray(args) ? [command, ...args].map(shellWord).join(" ") : String(command);
}

/** The change that leaves exactly the wanted events registered. */
export function planHooks(events: string[]): Change[] {
  const registered = hooksOn();
  const usersOwn = registered.filter(({ command }) => !isOnlyOurs(command));
  const stale = new Set(registered.filter(({ command }) => isOnlyOurs(command)));
  const added: Record<string, Fields> = {};
  for (const { event, script, timeout } of HOOKS.filter(({ event }) => events.includes(event))) {
    if (usersOwn.some((found) => found.event === event && found.command.includes(script))) continue;
    const candidates = [...stale].filter((found) => found.event === event);
    const current = candidates.find(
      ({ command, hook }) => command === hookCommand(script, command) && !hook.async,
    );
    if (current) stale.delete(current);
    else {
      const previous = candidates[0] ?? registered.find(({ event }) => event === "Stop");
      // What the user set beside the command stays, except async: claude -p kills such a hook.
      const { async, args, ...kept }: Fields = {
        type: "command",
        command: "",
        timeout,
        ...candidates[0]?.hook,
      };
      added[event] = { hooks: [{ ...kept, command: hookCommand(script, previous?.command) }] };
    }
  }
  const kept = usersOwn.map(({ event, command }) => ({
    lines: [`keep your own ${event} command in ${tilde(settingsPath())}`, command],
  }));
  return stale.size || Object.keys(added).length
    ? [...kept, editSettings([...stale], added)]
    : kept;
}

function editSettings(stale: Registered[], added: Record<string, Fields>): Change {
  assertUtf8(settingsPath());
  const original = readIfPresent(settingsPath());
  let text = original.trim() ? original : "{}\n";
  for (const [event, group] of Object.entries(added)) text = addGroup(text, event, group);
  // Last first, so that the earlier paths stay true.
  for (const { path } of stale.toReversed()) text = removeHook(text, path);

  const removals = stale.map(({ event, command }) => `- ${event}: ${scriptIn(command)}`);
  const additions = HOOKS.filter(({ event }) => event in added).map(
    ({ event, script }) => `+ ${event}: ${script}`,
  );
  const hooks = Object.fromEntries(Object.entries(added).map(([event, group]) => [event, [group]]));
  const byHand = [
    ...(removals.length ? [`Remove these hooks from ${tilde(settingsPath())}:`, ...removals] : []),
    ...(additions.length
      ? [`Add this to ${tilde(settingsPath())}:`, JSON.stringify({ hooks }, null, 2)]
      : []),
  ];
  return rewrite(settingsPath(), Buffer.from(text), [...removals, ...additions], byHand.join("\n"));
}

function addGroup(text: string, event: string, group: Fields): string {
  const { hooks } = parseSettings(text);
  if (!hooks) return appendJson(text, [], { [event]: [group] }, "hooks");
  return hooks[event]
    ? appendJson(text, ["hooks", event], group)
    : appendJson(text, ["hooks"], [group], event);
}

/** Removes a hook, with the group, event and "hooks" object that held nothing else. */
function removeHook(text: string, path: JsonPath): string {
  const allHooks = path.slice(0, 1);
  const event = path.slice(0, 2);
  const group = path.slice(0, 3);
  const hasSiblings = (member: JsonPath): boolean => jsonSize(text, member.slice(0, -1)) > 1;
  return removeJson(text, [path, group, event].find(hasSiblings) ?? allHooks);
}
