// Tells what a Markdown text says from what it only quotes.

interface Fence {
  marks: string;
  /** What stands before the marks, and the language after them. */
  lead: string;
  info: string;
}

const FENCE = /^( *(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}|~{3,}(?!~))([^`]*)$/;
/** As in "Run: ```bash". It is not valid Markdown, but it is meant as a fence. */
const FENCE_AFTER_PROSE = /^[^`]+: (```)(\w*)\s*$/;

function readFence(line: string): Fence | undefined {
  const [, lead = "", marks, info = ""] = FENCE.exec(line) ?? [];
  return marks ? { lead, marks, info: info.trim() } : undefined;
}

const closes = ({ lead, marks, info }: Fence, open: Fence): boolean =>
  !info && !lead.trim() && lead.length < open.lead.length + 4 && marks.startsWith(open.marks);

/**
 * Returns a test to call on each line in order: is it part of a code block? An unclosed block runs
 * to the end.
 */
export function fenceTracker(): (line: string) => boolean {
  let open: Fence | undefined;
  return (line) => {
    const fence = readFence(line);
    const wasOpen = open !== undefined;
    if (fence && open && closes(fence, open)) open = undefined;
    else if (!open && !isIndentedOrQuoted(line)) open = fence;
    return wasOpen || open !== undefined;
  };
}

/** For each line: is it in a code block that closes? Models nest blocks, and leave some open. */
export function inClosedBlock(lines: string[]): boolean[] {
  const closingLineOf = findClosingLines(lines);
  let fencedUntil = -1;
  return lines.map((_, at) => {
    fencedUntil = Math.max(fencedUntil, closingLineOf.get(at) ?? -1);
    return at <= fencedUntil;
  });
}

/** From the number of a block's first line to that of its last. */
function findClosingLines(lines: string[]): Map<number, number> {
  const open: (Fence & { at: number })[] = [];
  const closingLineOf = new Map<number, number>();
  for (const [at, line] of lines.entries()) {
    const inner = open.at(-1);
    const fence = inner ? readFence(line) : readOuterFence(line);
    if (!fence) continue;
    if (inner && closes(fence, inner)) {
      closingLineOf.set(inner.at, at);
      open.pop();
    } else if (!inner || opensInside(fence, inner)) {
      open.push({ ...fence, at });
    }
  }
  return closingLineOf;
}

function readOuterFence(line: string): Fence | undefined {
  if (isIndentedOrQuoted(line)) return undefined;
  const [, marks, info = ""] = FENCE_AFTER_PROSE.exec(line) ?? [];
  return marks ? { lead: "", marks, info } : readFence(line);
}

/** Only a language shows that a fence inside a block opens another. */
const opensInside = ({ info, marks }: Fence, open: Fence): boolean =>
  info !== "" && marks === open.marks;

export const isIndentedOrQuoted = (line: string): boolean => /^(?: {4}| {0,3}[>\t])/.test(line);

// A backtick after a letter is a mistyped apostrophe. An unclosed span runs to the end of the line.
const CODE_SPAN = /(?<![\w`])(`+)(?!`).*?(?:(?<!`)\1(?!`)|$)/gs;

/** Turns code spans into spaces, so that every other character keeps its position. */
export const blankInlineCode = (line: string): string =>
  line.replace(CODE_SPAN, (span) => " ".repeat(span.length));
