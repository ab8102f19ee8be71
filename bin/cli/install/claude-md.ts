// The line in the user's CLAUDE.md that imports the contract, and what Claude Code then really
// shows the model.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { SENTINEL } from "#lib/english/comment.ts";
import { absolutePath, configDir, readIfPresent } from "#lib/files.ts";
import { blankInlineCode, findCode } from "#lib/markdown.ts";
import { tilde } from "../terminal.ts";
import { assertUtf8, type Change, rewrite } from "./change.ts";
import { CONTRACT_LINK, isUsersOwn, pathOf } from "./links.ts";

export const IMPORT_LINE = "@~/.claude/english-notes.md";

const importsContract = (text: string): boolean =>
  readInstructions(text).imports.includes(IMPORT_LINE.slice(1));

/** The user's edited copy of the contract is fine. Their own notes under that name are not. */
const isNameTaken = (): boolean =>
  isUsersOwn(CONTRACT_LINK) && !readIfPresent(pathOf(CONTRACT_LINK)).includes(SENTINEL);

export function planImport(): Change[] {
  const path = claudeMdPath();
  const { written, imports } = loadInstructions();
  const isImported = imports.includes(pathOf(CONTRACT_LINK));
  if (written.includes(SENTINEL) && !isImported) {
    return [{ lines: [`keep the contract that ${tilde(path)} already has`] }];
  }
  if (isNameTaken() && !written.includes(SENTINEL)) {
    const problem = `${tilde(pathOf(CONTRACT_LINK))} is yours, and the contract needs that name`;
    throw new Error(`${problem}. Rename it and run setup again; nothing was changed`);
  }
  if (isImported) return [];

  assertUtf8(path);
  const text = readIfPresent(path);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const endsLine = !text || text.endsWith("\n");
  const appended = endsLine
    ? text + (text && newline) + IMPORT_LINE + newline
    : text + newline + newline + IMPORT_LINE;
  // An unclosed fence or comment would swallow a line at the end.
  const content = importsContract(appended) ? appended : IMPORT_LINE + newline + newline + text;
  const byHand = `Add this line to ${tilde(path)}:\n${IMPORT_LINE}`;
  return [rewrite(path, Buffer.from(content), [`+ ${IMPORT_LINE}`], byHand)];
}

/** Takes out the line and the blank one that came with it. */
export function planUnimport(): Change[] {
  const path = claudeMdPath();
  // Latin-1 keeps every byte as it is, so removal is safe in any encoding.
  const lines = readIfPresent(path, "latin1").split(/(?<=\n)/);
  const isFenced = findCode(lines, "strict");
  const at = lines.findLastIndex((line, index) => !isFenced[index] && line.trim() === IMPORT_LINE);
  if (at < 0 || !importsContract(lines.join(""))) return [];
  if (isNameTaken()) {
    return [
      { lines: [`keep the line ${IMPORT_LINE} in ${tilde(path)}, because that file is yours`] },
    ];
  }
  const neighbour = at === 0 ? 1 : at - 1;
  const kept = lines
    .filter((line, index) => index !== at && !(index === neighbour && line.trim() === ""))
    .join("");
  // If our line had no newline, the file had none at its end before setup.
  const content = Buffer.from(
    lines[at]?.endsWith("\n") ? kept : kept.replace(/\r?\n$/, ""),
    "latin1",
  );
  return [
    rewrite(
      path,
      content,
      [`- ${IMPORT_LINE}`],
      `Remove this line from ${tilde(path)}:\n${IMPORT_LINE}`,
    ),
  ];
}

const MOST_HOPS = 4;

interface Instructions {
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
    if (
      hops > MOST_HOPS ||
      path.endsWith(".snippet") ||
      !existsSync(path) ||
      !statSync(path).isFile()
    ) {
      return;
    }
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
  const ruleFiles = existsSync(rules)
    ? [...new Bun.Glob("**/*.md").scanSync({ cwd: rules, onlyFiles: false })]
    : [];
  // Here it is the name of a link's target that counts.
  for (const path of ruleFiles.map((name) => join(rules, name))) {
    if (existsSync(path)) load(realpathSync(path), 0);
  }
  return loaded;
}

function readInstructions(text: string): { visible: string; imports: string[] } {
  const lines = text.split("\n");
  const isFenced = findCode(lines, "strict");
  const imports: string[] = [];
  let visible = "";
  let inComment = false;
  for (const [at, line] of lines.entries()) {
    const isCode = isFenced[at];
    if (!isCode && /^ {0,3}<!--/.test(line)) inComment = true;
    if (!inComment) visible += `${line}\n`;
    if (!inComment && !isCode) {
      imports.push(...(blankInlineCode(line).match(/(?<=^@|\s@)(?:\\ |\S)+/g) ?? []));
    }
    if (line.includes("-->")) inComment = false;
  }
  return { visible, imports: imports.map((name) => name.replaceAll("\\ ", " ")) };
}
