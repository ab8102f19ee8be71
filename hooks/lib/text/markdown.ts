// Tells what a Markdown text says from what it only quotes.

/** Returns a test to call on each line in order: is it part of a fenced code block? */
export function fenceTracker(): (line: string) => boolean {
  let open: { marks: string; indent: number } | undefined;
  return (line) => {
    const [start, lead = "", marks = ""] = /^( *(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}|~{3,})/.exec(line) ?? [];
    if (!start) return open !== undefined;
    const info = line.slice(start.length).trim();
    if (open) {
      if (!info && !lead.trim() && lead.length < open.indent + 4 && marks.startsWith(open.marks)) open = undefined;
      return true;
    }
    if (!isIndentedOrQuoted(line) && !info.includes("`")) open = { marks, indent: lead.length };
    return open !== undefined;
  };
}

export const isIndentedOrQuoted = (line: string): boolean => /^(?: {4}| {0,3}[>\t])/.test(line);

// A backtick after a letter is a mistyped apostrophe. An unclosed span runs to the end of the line.
const CODE_SPAN = /(?<![\w`])(`+)(?!`).*?(?:(?<!`)\1(?!`)|$)/gs;

/** Turns code spans into spaces, so that every other character keeps its position. */
export const blankInlineCode = (line: string): string => line.replace(CODE_SPAN, (span) => " ".repeat(span.length));
