// What Claude Code will really show the model from the user's CLAUDE.md and rules folder.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { absolutePath, configDir } from "../../../hooks/lib/paths.ts";
import { blankInlineCode, fenceTracker } from "../../../hooks/lib/text/markdown.ts";

const MOST_HOPS = 4;

export interface Instructions {
  /** The files as written, and what is left of them once comments are stripped. */
  written: string;
  visible: string;
  /** Every path imported, loadable or not. */
  imports: string[];
}

export const claudeMdPath = (): string => join(configDir(), "CLAUDE.md");

/** `excludes` are the patterns of the setting claudeMdExcludes. */
export function loadInstructions(excludes: string[] = []): Instructions {
  const loaded: Instructions = { written: "", visible: "", imports: [] };
  const seen = new Set<string>();
  const load = (path: string, hops: number): void => {
    if (hops > MOST_HOPS || path.endsWith(".snippet") || !existsSync(path) || !statSync(path).isFile()) return;
    const real = realpathSync(path);
    if (seen.has(real) || excludes.some((pattern) => new Bun.Glob(pattern).match(path))) return;
    seen.add(real);
    const written = readFileSync(real, "utf8");
    const { visible, imports } = readInstructions(written);
    loaded.written += written;
    loaded.visible += visible;
    // Relative imports resolve beside a link's target.
    for (const imported of imports.map((name) => absolutePath(name, dirname(real)))) {
      loaded.imports.push(imported);
      load(imported, hops + 1);
    }
  };
  load(claudeMdPath(), 0);
  const rules = join(configDir(), "rules");
  const ruleFiles = existsSync(rules) ? [...new Bun.Glob("**/*.md").scanSync({ cwd: rules, onlyFiles: false })] : [];
  // Here it is the name of a link's target that counts.
  for (const path of ruleFiles.map((name) => join(rules, name))) if (existsSync(path)) load(realpathSync(path), 0);
  return loaded;
}

export function readInstructions(text: string): { visible: string; imports: string[] } {
  const isFenced = fenceTracker();
  const imports: string[] = [];
  let visible = "";
  let inComment = false;
  for (const line of text.split("\n")) {
    const isCode: boolean = !inComment && isFenced(line);
    if (!isCode && /^ {0,3}<!--/.test(line)) inComment = true;
    if (!inComment) visible += `${line}\n`;
    if (!inComment && !isCode) imports.push(...(blankInlineCode(line).match(/(?<=^@|\s@)(?:\\ |\S)+/g) ?? []));
    if (line.includes("-->")) inComment = false;
  }
  return { visible, imports: imports.map((name) => name.replaceAll("\\ ", " ")) };
}
