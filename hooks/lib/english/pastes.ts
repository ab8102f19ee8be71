// Leaves out of a prompt what the user pasted, or what Claude Code added.
import { fenceTracker, isIndentedOrQuoted } from "../text/markdown.ts";

const MARKED =
  /<(pasted_content|system-reminder|ide_[a-z_]{1,30})\b[\s\S]*?(?:<\/\1[^>]{0,80}>|$)|\[(?:Image|Pasted text) #[^\]]{1,40}\]/g;

/** Nobody types this much, and reading megabytes of a paste would hold up the hook. */
const MAX_TYPED_CHARS = 300_000;

/** Each is tried on the start of a line. */
const OUTPUT_SIGNS = [
  // A shell prompt, or a log's prefix such as "api-1  |" and "[vite]".
  /^(?:\$|❯|➜|PS [A-Z]:\S*>|\S+@\S+[$#%]) /,
  /^\S* +\| |^\[[^\]]{2,}\][ :]/,
  // A time or a log level among the first words.
  /^(?:\S+ +){0,3}\S*\d\d:\d\d:\d\d/,
  /^(?:[^a-z ]+ +){0,3}\W?(?:INFO|WARN|WARNING|ERROR|ERR|DEBUG|TRACE|FATAL|FAIL|FAILED|PASS)\b|^\S*=\S+ \S+=/,
  // An error message.
  /^(?:Uncaught (?:\(in promise\) )?)?[\w.$:]*(?:Error|Exception|Warning)(?: \[\w+\])?(?::|$)/,
  /^(?:error|fatal|warning|hint|remote|panic|bash|zsh|sh)(?: TS\d+|\[\w+\])?:(?: |$)|^npm (?:ERR|error|warn|notice)|^E {2}/,
  // A stack trace, or a place in a file.
  /^(?:at \S.*(?::\d+|\(\S*\)$)|File "|Traceback \(|Caused by:|Exception in thread|During handling of|goroutine \d)/,
  /^\S+(?::\d+:|:\d+$|\(\d+,\d+\):)|^\d+:\d+ {2}|^#\d+ (?:\d|\[|\/|0x)/,
  // A diff, a drawing, or columns.
  /^(?:@@ |diff --git|--> |[✓✔✗✘×✕●⚠│┌└├─╭╰]|[=^~_]{3})|\S {3,}\S+ {2,}\S/,
];

const isOutput = (line: string): boolean => {
  const start = line.trim().slice(0, 300);
  return OUTPUT_SIGNS.some((sign) => sign.test(start));
};

/** Programs rarely speak of themselves, or ask a favour. */
const SOUNDS_TYPED = /\b(?:[Ii]|me|[Mm]y|[Ww]e|our|please|[Cc](?:an|ould) you)\b(?![/.-]\w)/;
const ERROR_IN_LINE = /\b[A-Z]\w{0,40}(?:Error|Exception): .*/;

/** The lines of a prompt that the user seems to have typed. */
export function typedLines(prompt: string): string[] {
  const isFenced = fenceTracker();
  const lines = prompt
    .replace(MARKED, " ")
    .slice(0, MAX_TYPED_CHARS)
    .trimEnd()
    .split("\n")
    .filter((line) => !isFenced(line));
  const outputs = lines.map(isOutput);
  // Many lines of a paste have no sign of their own. It runs from its first sign to the end of its last paragraph.
  const [first, last] = [outputs.indexOf(true), outputs.lastIndexOf(true)];
  const blankAfter = lines.findIndex((line, at) => at > last && !line.trim());
  // With no blank line after it, the prompt's last line is usually the question.
  const end = blankAfter < 0 ? lines.length - 1 : blankAfter;
  const isPasted = (line: string, at: number): boolean =>
    outputs[at] || isIndentedOrQuoted(line) || (first >= 0 && at > first && at < end && !SOUNDS_TYPED.test(line));
  return lines.filter((line, at) => !isPasted(line, at)).map((line) => line.replace(ERROR_IN_LINE, ""));
}
