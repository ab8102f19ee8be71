// The links that `stow claude-code` makes, made without Stow, and one more to the Bun that ran
// setup.

import {
  existsSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { PANE_FOLDER } from "#lib/claude/client.ts";
import { absolutePath, configDir, home, isLink, PACKAGE_ROOT, readIfPresent } from "#lib/files.ts";
import { repositoryAround } from "#lib/git.ts";
import { tilde } from "../terminal.ts";
import { type Change, linkTarget, makeFolder } from "./change.ts";

interface Link {
  inHome: string;
  inPackage: string;
  /** Whether capture needs it. */
  essential?: boolean;
  /** The user may have something of their own under this name. */
  commonName?: boolean;
  /** Claude Code looks for it under CLAUDE_CONFIG_DIR, so each profile has its own. */
  perProfile?: boolean;
}

const hookLink = (name: string): Link => ({
  inHome: `.claude/hooks/${name}`,
  inPackage: `hooks/${name}`,
});

export const STOP_LINK: Link = { ...hookLink("log-english-notes.ts"), essential: true };
const RULES_LINK: Link = {
  inHome: ".claude/english-rules.md",
  inPackage: "english-rules.md",
  commonName: true,
};
export const CONTRACT_LINK: Link = {
  inHome: ".claude/english-notes.md",
  inPackage: "CLAUDE.md.snippet",
  essential: true,
  commonName: true,
};
export const SKILL_LINK: Link = {
  inHome: ".claude/skills/english/SKILL.md",
  inPackage: "bin/skills/english/SKILL.md",
  commonName: true,
  perProfile: true,
};
/** Claude Code refuses a mod whose files are linked one by one. */
const PANE_LINK: Link = {
  inHome: `.claude/${PANE_FOLDER}`,
  inPackage: `bin/${PANE_FOLDER}`,
  perProfile: true,
};
export const LINKS: Link[] = [
  STOP_LINK,
  ...["hide-english-notes.ts", "guide-english-notes.ts", "run-english-notes.sh", "init-db.ts"].map(
    hookLink,
  ),
  RULES_LINK,
  CONTRACT_LINK,
  SKILL_LINK,
  PANE_LINK,
  { inHome: ".local/bin/eng-stats", inPackage: "bin/eng-stats" },
];

/** Both launchers try it first. It is outside ~/.claude, which people share between machines. */
const bunLinkPath = (): string => absolutePath("~/.local/state/english-notes/bun");

export function pathOf({ inHome, perProfile }: Link): string {
  return perProfile ? join(configDir(), relative(".claude", inHome)) : join(home(), inHome);
}

const sourceOf = ({ inPackage }: Link): string => join(PACKAGE_ROOT, inPackage);
const leadsTo = (path: string, source: string): boolean =>
  existsSync(path) && realpathSync(path) === source;

const isSameText = (a: string, b: string): boolean =>
  statSync(a).isFile() && statSync(b).isFile() && readFileSync(a).equals(readFileSync(b));

/** A script finds its modules beside its real path, so a copy of it cannot run. */
export function works(path: string): boolean {
  const needsModules = /\.ts$|eng-stats$/.test(path);
  return (
    existsSync(path) &&
    (!needsModules || existsSync(join(realpathSync(path), "../../hooks/lib/capture.ts")))
  );
}

/** Whether something that we must not replace or remove has the link's name. */
export function isUsersOwn(link: Link): boolean {
  const path = pathOf(link);
  if (!existsSync(path)) return isLink(path) && mayBeUnmounted(link);
  if (leadsTo(path, sourceOf(link))) return false;
  // A sync can turn our link into a copy. If nobody edited it, replacing it loses nothing.
  const isEdited = !isSameText(path, sourceOf(link));
  if (!isLink(path)) return isEdited;
  if (!leadsToAnotherClone(link)) return true;
  // Of a clone's files, the rules are the one that people edit.
  return link === RULES_LINK && isEdited;
}

/** For a dead link. When a clone is moved, all its links die together, and that is another case. */
function mayBeUnmounted(link: Link): boolean {
  return link.commonName === true && rootOf(link) !== rootOf(STOP_LINK);
}

/** The folder that a link points into, without the part that names the file. */
function rootOf(link: Link): string | undefined {
  const path = pathOf(link);
  if (!isLink(path)) return undefined;
  const target = linkTarget(path);
  const ending =
    [link.inHome, link.inPackage].find((ending) => target.endsWith(`/${ending}`)) ?? "";
  return target.slice(0, target.length - ending.length);
}

function leadsToAnotherClone(link: Link): boolean {
  const real = realpathSync(pathOf(link));
  if (!real.endsWith(`/${link.inPackage}`)) return false;
  const manifest = readIfPresent(join(real.slice(0, -link.inPackage.length), "package.json"));
  return /"name":\s*"english-notes"/.test(manifest);
}

/**
 * Without --no-folding, Stow makes a whole folder a link into this package, and private files land
 * in git.
 */
export const isFolded = (link: Link): boolean =>
  existsSync(pathOf(link)) &&
  realpathSync(dirname(pathOf(link))).startsWith(join(PACKAGE_ROOT, "stow/"));

export function planLinks(): Change[] {
  const changes = LINKS.filter((link) => !leadsTo(pathOf(link), sourceOf(link))).map((link) => {
    if (isUsersOwn(link)) return { lines: [`keep your own ${tilde(pathOf(link))}`] };
    // Stow accepts a link as its own only if it points into stow/, which packers drop or turn into
    // copies.
    const stowed = join(PACKAGE_ROOT, "stow/claude-code", link.inHome);
    return planLink(pathOf(link), leadsTo(stowed, sourceOf(link)) ? stowed : sourceOf(link));
  });
  const knowsBun = leadsTo(bunLinkPath(), realpathSync(process.execPath));
  return knowsBun ? changes : [...changes, planLink(bunLinkPath(), process.execPath)];
}

function planLink(path: string, target: string): Change {
  const apply = (undo: DisposableStack): void => {
    makeFolder(dirname(path), undo);
    if (isLink(path) || existsSync(path)) unlink(path, undo);
    symlinkSync(relative(realpathSync(dirname(path)), target), path);
    undo.defer(() => unlinkSync(path));
  };
  const repository = repositoryAround(dirname(path));
  const notice = `It lands inside your dotfiles repository, ${tilde(repository ?? "")}, and works only on this machine.`;
  return { lines: [`link ${tilde(path)}`, ...(repository ? [notice] : [])], apply };
}

/** Removes a link, or a copy of what it led to. */
function unlink(path: string, undo: DisposableStack): void {
  const old = isLink(path) ? readlinkSync(path) : readFileSync(path);
  unlinkSync(path);
  undo.defer(() => (typeof old === "string" ? symlinkSync(old, path) : writeFileSync(path, old)));
}

export function planUnlinks(): Change[] {
  const ours = LINKS.filter((link) => !isUsersOwn(link) && !isFolded(link));
  const remove = (paths: string[]): Change[] =>
    paths
      .filter(isLink)
      .map((path) => ({ lines: [`unlink ${tilde(path)}`], apply: (undo) => unlink(path, undo) }));
  if (!process.env.CLAUDE_CONFIG_DIR) return remove([...ours.map(pathOf), bunLinkPath()]);
  const how = "To remove them, run eng-stats setup --remove without CLAUDE_CONFIG_DIR.";
  const kept = { lines: ["keep the shared links, because another profile may use them", how] };
  return [...remove(ours.filter(({ perProfile }) => perProfile).map(pathOf)), kept];
}
