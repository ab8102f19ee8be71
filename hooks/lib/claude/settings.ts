// Claude Code's settings files: which ones count, and what they set.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { configDir, readIfPresent } from "../files.ts";
import { isFields } from "../text.ts";

const MANAGED_FOLDERS = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

export const settingsPath = (): string => join(configDir(), "settings.json");

/** A company's policies, and the machine's. In these lists, the first file that has a key wins. */
export function managedPaths(folders: string[] = MANAGED_FOLDERS): string[] {
  return [join(configDir(), "remote-settings.json"), ...folders.flatMap(policiesIn)];
}

function policiesIn(folder: string): string[] {
  const dropIns = join(folder, "managed-settings.d");
  const names = existsSync(dropIns) ? readdirSync(dropIns) : [];
  const policies = names.filter((name) => /^[^.].*\.json$/.test(name));
  const lastFirst = policies.sort().reverse();
  return [...lastFirst.map((name) => join(dropIns, name)), join(folder, "managed-settings.json")];
}

/** The settings files that count in every folder. */
export const userSettingsPaths = (): string[] => [...managedPaths(), settingsPath()];

/** Those that count in the current folder. */
export function allSettingsPaths(): string[] {
  const inProject = [resolve(".claude/settings.local.json"), resolve(".claude/settings.json")];
  return [...managedPaths(), ...inProject, settingsPath()];
}

/** `keys` lead into nested objects. Claude Code skips a broken file, and so do we. */
export function settingIn(path: string, ...keys: string[]): unknown {
  try {
    let value: unknown = JSON.parse(readIfPresent(path).trim());
    for (const key of keys) value = isFields(value) ? value[key] : undefined;
    return value;
  } catch {
    return undefined;
  }
}

/** The value that counts, and its file. */
export function findSetting(paths: string[], ...keys: string[]): { path?: string; value: unknown } {
  for (const path of paths) {
    const value = settingIn(path, ...keys);
    if (value !== undefined) return { path, value };
  }
  return { value: undefined };
}
