// How our hooks go in and out of Claude Code's settings, and what can keep them from running.
import { findSetting, managedPaths, settingIn, settingsPath } from "#lib/claude/settings.ts";
import { causeOf, readIfPresent } from "#lib/files.ts";
import { type Fields, isFields } from "#lib/text.ts";
import { shellWord, tilde } from "../terminal.ts";
import { assertUtf8, type Change, rewrite } from "./change.ts";
import { HOOKS, hookCommand, isOnlyOurs, scriptIn } from "./hooks.ts";

interface Registered {
  event: string;
  group: Fields;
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

/** Newer than TypeScript's own types. */
const { rawJSON } = JSON as JSON & { rawJSON: (text: string) => object };

/** A number such as 12345678901234567890 would be rounded when it is written back. */
function keepDigits(_: string, value: unknown, { source = "" } = {}): unknown {
  return typeof value === "number" && String(value) !== source ? rawJSON(source) : value;
}

function parseSettings(text: string): Settings {
  const settings: unknown = JSON.parse(text.trim() || "{}", keepDigits);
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
export function hooksOn(wanted?: string, settings: Settings = readSettings()): Registered[] {
  const itemsOf = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isFields) : []);
  const found = Object.entries(settings.hooks ?? {}).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group) =>
      itemsOf(group.hooks).map((hook) => ({ event, group, hook, command: commandLine(hook) })),
    ),
  );
  return found.filter(({ event, command }) => event === (wanted ?? event) && scriptIn(command));
}

/** With `args`, Claude Code runs the program with no shell. */
function commandLine({ command, args }: Fields): string {
  return Array.isArray(args) ? [command, ...args].map(shellWord).join(" ") : String(command);
}

/** The change that leaves exactly the wanted events registered. */
export function planHooks(events: string[]): Change[] {
  const settings = readSettings();
  const registered = hooksOn(undefined, settings);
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
    ? [...kept, editSettings(settings, [...stale], added)]
    : kept;
}

function editSettings(
  settings: Settings,
  stale: Registered[],
  added: Record<string, Fields>,
): Change {
  assertUtf8(settingsPath());
  const events = settings.hooks ?? {};
  settings.hooks = events;
  for (const [event, group] of Object.entries(added)) {
    events[event] = [...((events[event] ?? []) as unknown[]), group];
  }
  // What held nothing but our hook goes with it.
  for (const { event, group, hook } of stale) {
    if (removeFrom(group.hooks, hook) && removeFrom(events[event], group)) delete events[event];
  }
  if (!Object.keys(events).length) delete settings.hooks;
  const text = inStyleOf(readIfPresent(settingsPath()), settings);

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

/** Returns whether the list is now empty. */
function removeFrom(list: unknown, item: unknown): boolean {
  const items = list as unknown[];
  items.splice(items.indexOf(item), 1);
  return !items.length;
}

/** Keeps the file's indent, its line ends, and what stands around the JSON. */
function inStyleOf(original: string, settings: Settings): string {
  const json = original.trim();
  if (!json) return `${JSON.stringify(settings, null, 2)}\n`;
  const isOneLine = json.includes('"') && !json.includes("\n");
  const indent = isOneLine ? "" : (/\n([ \t]+)"/.exec(json)?.[1] ?? "  ");
  const newline = original.includes("\r\n") ? "\r\n" : "\n";
  const edited = JSON.stringify(settings, null, indent).replaceAll("\n", newline);
  const start = original.indexOf(json);
  return original.slice(0, start) + edited + original.slice(start + json.length);
}
