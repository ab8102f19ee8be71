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

/** The numbers of its first and last lines. It has no `last` if it never closes. */
type CodeBlock = Fence & { first: number; last?: number };

/** Markdown is `strict`. A model also nests its blocks, and opens one after prose. */
type Reading = "strict" | "as models write";

export function findCodeBlocks(lines: string[], reading: Reading): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  const open: CodeBlock[] = [];
  for (const [at, line] of lines.entries()) {
    const inner = open.at(-1);
    const fence = inner ? readFence(line) : readOuterFence(line, reading);
    if (!fence) continue;
    if (inner && closes(fence, inner)) {
      inner.last = at;
      open.pop();
    } else if (!inner || (reading !== "strict" && opensInside(fence, inner))) {
      const block = { ...fence, first: at };
      blocks.push(block);
      open.push(block);
    }
  }
  return blocks;
}

/** For each line: is it code? An open block runs to the end, unless a model just forgot it. */
export function findCode(lines: string[], reading: Reading): boolean[] {
  const ifUnclosed = reading === "strict" ? lines.length : -1;
  const lastLines = new Map(
    findCodeBlocks(lines, reading).map(({ first, last }) => [first, last ?? ifUnclosed]),
  );
  let codeUntil = -1;
  return lines.map((_, at) => {
    codeUntil = Math.max(codeUntil, lastLines.get(at) ?? -1);
    return at <= codeUntil;
  });
}

function readOuterFence(line: string, reading: Reading): Fence | undefined {
  if (isIndentedOrQuoted(line)) return undefined;
  const [, marks, info = ""] = FENCE_AFTER_PROSE.exec(line) ?? [];
  return marks && reading !== "strict" ? { lead: "", marks, info } : readFence(line);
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
