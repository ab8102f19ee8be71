// The links that `stow claude-code` makes, made without Stow.
import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { home, PACKAGE_ROOT, tilde } from "../../../hooks/lib/paths.ts";
import { type Change, isLink } from "./change.ts";

export interface Link {
  path: string;
  /** The real file, in this package. */
  source: string;
  /** Its stand-in under stow/, which packers drop or turn into a copy. */
  stowed: string;
  /** Whether capture needs it. */
  essential: boolean;
}

const link = (inHome: string, inPackage: string, essential: boolean): Link => ({
  path: join(home(), inHome),
  source: join(PACKAGE_ROOT, inPackage),
  stowed: join(PACKAGE_ROOT, "stow/claude-code", inHome),
  essential,
});

const RULES_LINK: Link = link(".claude/english-rules.md", "english-rules.md", true);
export const CONTRACT_LINK: Link = link(".claude/english-notes.md", "CLAUDE.md.snippet", true);
export const LINKS: Link[] = [
  link(".claude/hooks/log-english-notes.ts", "hooks/log-english-notes.ts", true),
  link(".claude/hooks/hide-english-notes.ts", "hooks/hide-english-notes.ts", false),
  link(".claude/hooks/init-db.ts", "hooks/init-db.ts", false),
  RULES_LINK,
  CONTRACT_LINK,
  link(".local/bin/eng-stats", "bin/eng-stats", false),
];

/** Whether the link leads to this file in any copy of english-notes, and so is ours to replace or remove. */
function leadsToACopy({ path, source }: Link): boolean {
  // Rules reached through another copy may hold the user's edits.
  if (path === RULES_LINK.path) return false;
  const inPackage = source.slice(PACKAGE_ROOT.length);
  const real = isLink(path) && existsSync(path) ? realpathSync(path) : "";
  const manifest = real.endsWith(inPackage)
    ? readIfPresent(join(real.slice(0, -inPackage.length), "package.json"))
    : "";
  return /"name":\s*"english-notes"/.test(manifest);
}

const leadsTo = (path: string, source: string): boolean => existsSync(path) && realpathSync(path) === source;
const leadsHere = ({ path, source }: Link): boolean => leadsTo(path, source);

export function planLinks(): Change[] {
  return LINKS.filter((link) => !leadsHere(link)).map((link) => {
    const { path, source, stowed } = link;
    const replaceable = !existsSync(path) || leadsToACopy(link);
    if (!replaceable) return { lines: [`keep your own ${tilde(path)}`] };
    const apply = (): void => {
      mkdirSync(dirname(path), { recursive: true });
      rmSync(path, { force: true });
      // Stow accepts a link as its own only if it is relative and points into the package.
      symlinkSync(relative(realpathSync(dirname(path)), leadsTo(stowed, source) ? stowed : source), path);
    };
    return { lines: [`link ${tilde(path)}`], apply };
  });
}

/** Without --no-folding, Stow makes a whole folder a link into this package, and private files land in git. */
export const isFolded = ({ path }: Link): boolean =>
  existsSync(path) && realpathSync(dirname(path)).startsWith(join(PACKAGE_ROOT, "stow/"));

export function planUnlinks(): Change[] {
  const ours = LINKS.filter((link) => isLink(link.path) && !isFolded(link) && (leadsHere(link) || leadsToACopy(link)));
  return ours.map(({ path }) => ({ lines: [`unlink ${tilde(path)}`], apply: () => rmSync(path) }));
}
