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
