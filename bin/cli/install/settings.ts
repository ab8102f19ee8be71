// Reads Claude Code's settings files, and finds our hooks in them.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { causeOf } from "../../../hooks/lib/errors.ts";
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { configDir } from "../../../hooks/lib/paths.ts";
import { type Fields, isFields } from "../../../hooks/lib/text/fields.ts";
import { assertUtf8 } from "./change.ts";
import { HOOKS } from "./client.ts";
import { scriptIn } from "./hook-command.ts";
import type { JsonPath } from "./json-edit.ts";

export interface Registered {
  event: string;
  path: JsonPath;
  command: string;
  hook: Fields;
}

export type Settings = Fields & { hooks?: Fields };

const MANAGED_FOLDERS = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

export const settingsPath = (): string => join(configDir(), "settings.json");

/** The policies of the machine's owner. In this list and the next, the first file that has a key wins. */
export function managedPaths(folders: string[] = MANAGED_FOLDERS): string[] {
  return folders.flatMap((folder) => {
    const dropIns = join(folder, "managed-settings.d");
    const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : [];
    const lastFirst = names.sort().reverse();
    return [...lastFirst.map((name) => join(dropIns, name)), join(folder, "managed-settings.json")];
  });
}

/** Every settings file that counts in the current folder. */
export function allSettingsPaths(): string[] {
  return [...managedPaths(), resolve(".claude/settings.local.json"), resolve(".claude/settings.json"), settingsPath()];
}

export function parseSettings(text: string): Settings {
  const settings: unknown = JSON.parse(text.trim() || "{}");
  if (!isFields(settings)) throw new Error("it must hold an object");
  const { hooks = {} } = settings;
  if (!isFields(hooks)) throw new Error('"hooks" must be an object');
  const misshapen = HOOKS.find(({ event }) => event in hooks && !Array.isArray(hooks[event]));
  if (misshapen) throw new Error(`"hooks.${misshapen.event}" must be an array`);
  return settings;
}

export function readSettings(path: string = settingsPath()): Settings {
  try {
    return parseSettings(readIfPresent(path));
  } catch (error) {
    assertUtf8(path);
    throw new Error(`${path} is not valid: ${causeOf(error)}`);
  }
}

/** Every hook in the user's settings that runs one of our scripts or the shell version's. */
export function registeredHooks(): Registered[] {
  const itemsOf = (list: unknown): [number, Fields][] =>
    Array.isArray(list) ? [...list.entries()].filter(([, item]) => isFields(item)) : [];
  const found: Registered[] = [];
  for (const [event, groups] of Object.entries(readSettings().hooks ?? {})) {
    for (const [groupAt, group] of itemsOf(groups)) {
      for (const [at, hook] of itemsOf(group.hooks)) {
        found.push({ event, path: ["hooks", event, groupAt, "hooks", at], command: String(hook.command), hook });
      }
    }
  }
  return found.filter(({ command }) => scriptIn(command));
}
