// Adds our hooks to settings.json, and takes them out.
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { tilde } from "../../../hooks/lib/paths.ts";
import type { Fields } from "../../../hooks/lib/text/fields.ts";
import { assertUtf8, type Change, rewrite } from "./change.ts";
import { HOOKS } from "./client.ts";
import { hookCommand, isOnlyOurs, scriptIn } from "./hook-command.ts";
import { appendJson, type JsonPath, jsonSize, removeJson } from "./json-edit.ts";
import { parseSettings, type Registered, registeredHooks, settingsPath } from "./settings.ts";

/** The change that leaves exactly the wanted events registered. */
export function planHooks(events: string[]): Change[] {
  const registered = registeredHooks();
  const usersOwn = registered.filter(({ command }) => !isOnlyOurs(command));
  const stale = new Set(registered.filter(({ command }) => isOnlyOurs(command)));
  const added: Record<string, Fields> = {};
  for (const { event, script, timeout } of HOOKS.filter(({ event }) => events.includes(event))) {
    if (usersOwn.some((found) => found.event === event && found.command.includes(script))) continue;
    const candidates = [...stale].filter((found) => found.event === event);
    const current = candidates.find(({ command, hook }) => command === hookCommand(script, command) && !hook.async);
    if (current) stale.delete(current);
    else {
      const previous = candidates[0] ?? registered.find(({ event }) => event === "Stop");
      // What the user set beside the command stays, except async: claude -p kills such a hook.
      const { async: _, ...kept }: Fields = { type: "command", command: "", timeout, ...candidates[0]?.hook };
      added[event] = { hooks: [{ ...kept, command: hookCommand(script, previous?.command) }] };
    }
  }
  const kept = usersOwn.map(({ event, command }) => ({
    lines: [`keep your own ${event} command in ${tilde(settingsPath())}`, command],
  }));
  return stale.size || Object.keys(added).length ? [...kept, editSettings([...stale], added)] : kept;
}

function editSettings(stale: Registered[], added: Record<string, Fields>): Change {
  assertUtf8(settingsPath());
  const original = readIfPresent(settingsPath());
  let text = original.trim() ? original : "{}\n";
  for (const [event, group] of Object.entries(added)) text = addGroup(text, event, group);
  // Last first, so that the earlier paths stay true.
  for (const { path } of stale.toReversed()) text = removeHook(text, path);

  const removals = stale.map(({ event, command }) => `- ${event}: ${scriptIn(command)}`);
  const additions = HOOKS.filter(({ event }) => event in added).map(({ event, script }) => `+ ${event}: ${script}`);
  const hooks = Object.fromEntries(Object.entries(added).map(([event, group]) => [event, [group]]));
  const byHand = [
    ...(removals.length ? [`Remove these hooks from ${tilde(settingsPath())}:`, ...removals] : []),
    ...(additions.length ? [`Add this to ${tilde(settingsPath())}:`, JSON.stringify({ hooks }, null, 2)] : []),
  ];
  return rewrite(settingsPath(), Buffer.from(text), [...removals, ...additions], byHand.join("\n"));
}

function addGroup(text: string, event: string, group: Fields): string {
  const { hooks } = parseSettings(text);
  if (!hooks) return appendJson(text, [], { [event]: [group] }, "hooks");
  return hooks[event] ? appendJson(text, ["hooks", event], group) : appendJson(text, ["hooks"], [group], event);
}

/** Removes a hook, with the group, event and "hooks" object that held nothing else. */
function removeHook(text: string, path: JsonPath): string {
  const [allHooks, event, group] = [path.slice(0, 1), path.slice(0, 2), path.slice(0, 3)];
  const hasSiblings = (member: JsonPath): boolean => jsonSize(text, member.slice(0, -1)) > 1;
  return removeJson(text, [path, group, event].find(hasSiblings) ?? allHooks);
}
