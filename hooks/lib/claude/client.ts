// What the installed Claude Code can do: its version, and whether it can show the drill in a pane.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { configDir } from "../files.ts";
import { findSetting, managedPaths, userSettingsPaths } from "./settings.ts";

export const OLDEST_CLIENT = "2.1.200";
const OLDEST_WITH_PANE = "2.1.336";
export const UPDATE_CLIENT = "run claude update";

const PANE_NAME = "english-drill";
export const PANE_FOLDER = `skills/${PANE_NAME}`;

/** Undefined if there is no `claude` on PATH, or it does not say. */
export function clientVersion(): string | undefined {
  // Through sh, a missing or broken `claude` gives no output instead of an exception.
  const { stdout } = Bun.spawnSync(["/bin/sh", "-c", "exec claude --version"], { timeout: 3000 });
  return /\d+\.\d+\.\d+/.exec(stdout.toString())?.[0];
}

export function isOlder(version: string | undefined, than: string): boolean {
  return version !== undefined && Bun.semver.order(version, than) < 0;
}

/** It has no `fix` if somebody chose it. */
interface Obstacle {
  detail: string;
  fix?: string;
}

/** Nothing if /drill should work. */
export function whyNoPane(): Obstacle | undefined {
  const has = (name: string): boolean => existsSync(join(configDir(), name));
  if (!has(`${PANE_FOLDER}/hooks/register.ts`)) {
    return { detail: "/drill is not linked", fix: "run eng-stats setup" };
  }
  if (has("skills/drill/SKILL.md") || has("commands/drill.md")) {
    return { detail: "you have a /drill of your own" };
  }
  const setting = settingAgainstMods();
  if (setting) return { detail: `mods are turned off by ${setting}` };
  const version = clientVersion();
  if (!isOlder(version, OLDEST_WITH_PANE)) return undefined;
  const detail = `/drill needs Claude Code ${OLDEST_WITH_PANE}, and yours is ${version}`;
  return { detail, fix: UPDATE_CLIENT };
}

function settingAgainstMods(): string | undefined {
  const own = (...keys: string[]): unknown => findSetting(userSettingsPaths(), ...keys).value;
  const policy = (...keys: string[]): unknown => findSetting(managedPaths(), ...keys).value;
  const namesSkills = (list: unknown): boolean =>
    Array.isArray(list) && list.some((item) => item?.source === "skills-dir");
  const allowed = policy("strictKnownMarketplaces");
  const security = ["pluginConfigs", "cc-plugin-sec-default@builtin", "options"];
  const turnsOff = {
    disableAllHooks: own("disableAllHooks"),
    enabledPlugins: own("enabledPlugins", `${PANE_NAME}@skills-dir`) === false,
    allowManagedHooksOnly: policy("allowManagedHooksOnly"),
    allowManagedModsOnly: policy(...security, "allowManagedModsOnly"),
    blockedMarketplaces: namesSkills(policy("blockedMarketplaces")),
    strictKnownMarketplaces: allowed !== undefined && !namesSkills(allowed),
  };
  return Object.entries(turnsOff).find(([, isOff]) => isOff)?.[0];
}

/** One sentence that sends the user to today's drill. */
export function howToDrill(): string {
  if (whyNoPane()) return "In a terminal, run eng-stats drill";
  return "Type /drill in Claude Code, or run eng-stats drill";
}
