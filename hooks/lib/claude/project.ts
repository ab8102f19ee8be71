import { label } from "../text/fields.ts";
import { maskSecrets } from "../text/secrets.ts";

const WORKTREE = /[/\\]\.claude[/\\]worktrees[/\\].*/;

/** The last folder of the root's path. A worktree belongs to the project that holds it. */
export function projectName(root: unknown): string | null {
  if (typeof root !== "string") return null;
  const folders = root.replace(WORKTREE, "").split(/[/\\]/);
  return label(maskSecrets(folders.findLast(Boolean) ?? root));
}

/** Claude Code sets this for every hook, and a .env file cannot override what is set. */
export const openProject = (): string | null => projectName(process.env.CLAUDE_PROJECT_DIR);

/** An accent has two forms in Unicode, and macOS often writes the other one. */
export const isSameProject = (a: string | null, b: string | null): boolean => a?.normalize() === b?.normalize();
