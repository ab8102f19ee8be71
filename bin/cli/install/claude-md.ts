// What Claude Code will really show the model from the user's CLAUDE.md, and our import line in it.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { SENTINEL } from "../../../hooks/lib/english/sentinel.ts";
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { absolutePath, configDir, tilde } from "../../../hooks/lib/paths.ts";
import { blankInlineCode, fenceTracker } from "../../../hooks/lib/text/markdown.ts";
import { type Change, rewrite } from "./change.ts";
import { CONTRACT_LINK } from "./links.ts";

export const IMPORT_LINE = "@~/.claude/english-notes.md";
const MOST_HOPS = 4;

export interface Instructions {
  /** The files as written, and what is left of them once comments are stripped. */
  written: string;
  visible: string;
  /** Every path imported, loadable or not. */
  imports: string[];
}

export const claudeMdPath = (): string => join(configDir(), "CLAUDE.md");

export function loadInstructions(): Instructions {
  const loaded: Instructions = { written: "", visible: "", imports: [] };
  const seen = new Set<string>();
  const load = (path: string, hops: number): void => {
    if (hops > MOST_HOPS || path.endsWith(".snippet") || !existsSync(path) || !statSync(path).isFile()) return;
    const real = realpathSync(path);
    if (seen.has(real)) return;
    seen.add(real);
    const written = readFileSync(real, "utf8");
    const { visible, imports } = readMarkdown(written);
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

function readMarkdown(text: string): { visible: string; imports: string[] } {
  const isFenced = fenceTracker();
  const imports: string[] = [];
  let visible = "";
  let inComment = false;
  for (const line of text.split("\n")) {
    const isCode: boolean = !inComment && isFenced(line);
    inComment ||= !isCode && /^ {0,3}<!--/.test(line);
    if (!inComment) visible += `${line}\n`;
    if (!inComment && !isCode) imports.push(...(blankInlineCode(line).match(/(?<=^@|\s@)(?:\\ |\S)+/g) ?? []));
    inComment &&= !line.includes("-->");
  }
  return { visible, imports: imports.map((name) => name.replaceAll("\\ ", " ")) };
}

const importsContract = (text: string): boolean => readMarkdown(text).imports.includes(IMPORT_LINE.slice(1));

// Latin-1 maps bytes to characters one to one, so a file in any encoding keeps them.
const readClaudeMd = (): string => readIfPresent(claudeMdPath(), "latin1");
const rewriteClaudeMd = (text: string, sign: string): Change =>
  rewrite(claudeMdPath(), Buffer.from(text, "latin1"), [`${sign} ${IMPORT_LINE}`]);

export function planImport(): Change[] {
  const { written, imports } = loadInstructions();
  if (imports.includes(CONTRACT_LINK.path)) return [];
  if (written.includes(SENTINEL)) return [{ lines: [`keep the contract that ${tilde(claudeMdPath())} already has`] }];
  const text = readClaudeMd();
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const endsLine = !text || text.endsWith("\n");
  const appended = endsLine ? text + (text && newline) + IMPORT_LINE + newline : text + newline + newline + IMPORT_LINE;
  // An unclosed fence or comment would swallow a line at the end.
  return [rewriteClaudeMd(importsContract(appended) ? appended : IMPORT_LINE + newline + newline + text, "+")];
}

/** Takes out the line and the blank one that came with it. */
export function planUnimport(): Change[] {
  const lines = readClaudeMd().split(/(?<=\n)/);
  const isFenced = fenceTracker();
  const at = lines.map((line) => !isFenced(line) && line.trim() === IMPORT_LINE).lastIndexOf(true);
  if (at < 0 || !importsContract(lines.join(""))) return [];
  const neighbour = at === 0 ? 1 : at - 1;
  const kept = lines.filter((line, index) => index !== at && !(index === neighbour && line.trim() === "")).join("");
  // If our line had no newline, the file had none at its end before setup.
  return [rewriteClaudeMd(lines[at]?.endsWith("\n") ? kept : kept.replace(/\r?\n$/, ""), "-")];
}
