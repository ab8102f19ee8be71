// The line in the user's CLAUDE.md that imports the contract.
import { SENTINEL } from "../../../hooks/lib/english/sentinel.ts";
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { tilde } from "../../../hooks/lib/paths.ts";
import { fenceTracker } from "../../../hooks/lib/text/markdown.ts";
import { assertUtf8, type Change, rewrite } from "./change.ts";
import { claudeMdPath, loadInstructions, readInstructions } from "./instructions.ts";
import { CONTRACT_LINK, isUsersOwn, pathOf } from "./links.ts";

export const IMPORT_LINE = "@~/.claude/english-notes.md";

const importsContract = (text: string): boolean => readInstructions(text).imports.includes(IMPORT_LINE.slice(1));

/** The user's edited copy of the contract is fine. Their own notes under that name are not. */
const isNameTaken = (): boolean =>
  isUsersOwn(CONTRACT_LINK) && !readIfPresent(pathOf(CONTRACT_LINK)).includes(SENTINEL);

export function planImport(): Change[] {
  const path = claudeMdPath();
  const { written, imports } = loadInstructions();
  const isImported = imports.includes(pathOf(CONTRACT_LINK));
  if (written.includes(SENTINEL) && !isImported)
    return [{ lines: [`keep the contract that ${tilde(path)} already has`] }];
  if (isNameTaken() && !written.includes(SENTINEL)) {
    const problem = `${tilde(pathOf(CONTRACT_LINK))} is yours, and the contract needs that name`;
    throw new Error(`${problem}. Rename it and run setup again; nothing was changed`);
  }
  if (isImported) return [];

  assertUtf8(path);
  const text = readIfPresent(path);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const endsLine = !text || text.endsWith("\n");
  const appended = endsLine ? text + (text && newline) + IMPORT_LINE + newline : text + newline + newline + IMPORT_LINE;
  // An unclosed fence or comment would swallow a line at the end.
  const content = importsContract(appended) ? appended : IMPORT_LINE + newline + newline + text;
  return [
    rewrite(path, Buffer.from(content), [`+ ${IMPORT_LINE}`], `Add this line to ${tilde(path)}:\n${IMPORT_LINE}`),
  ];
}

/** Takes out the line and the blank one that came with it. */
export function planUnimport(): Change[] {
  const path = claudeMdPath();
  // Latin-1 keeps every byte as it is, so removal is safe in any encoding.
  const lines = readIfPresent(path, "latin1").split(/(?<=\n)/);
  const isFenced = fenceTracker();
  const at = lines.map((line) => !isFenced(line) && line.trim() === IMPORT_LINE).lastIndexOf(true);
  if (at < 0 || !importsContract(lines.join(""))) return [];
  if (isNameTaken()) return [{ lines: [`keep the line ${IMPORT_LINE} in ${tilde(path)}, because that file is yours`] }];
  const neighbour = at === 0 ? 1 : at - 1;
  const kept = lines.filter((line, index) => index !== at && !(index === neighbour && line.trim() === "")).join("");
  // If our line had no newline, the file had none at its end before setup.
  const content = Buffer.from(lines[at]?.endsWith("\n") ? kept : kept.replace(/\r?\n$/, ""), "latin1");
  return [rewrite(path, content, [`- ${IMPORT_LINE}`], `Remove this line from ${tilde(path)}:\n${IMPORT_LINE}`)];
}
