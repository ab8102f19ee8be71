// Counts the English words of a prompt. First it leaves out what the user pasted, or what Claude
// Code added.
import { blankInlineCode, findCode, isIndentedOrQuoted } from "../markdown.ts";

/**
 * Claude Code and editors wrap their own text in tags such as <pasted_content> and
 * <system-reminder>.
 */
const CLIENT_TAG = /<([a-z\d]+[-_][\w-]*)[\s>]|<\/([a-z\d]+[-_][\w-]*)(?:\s[^<>]*)?>/gi;
const PLACEHOLDER = /\[(?:Image|Pasted text) #[^\]]{1,40}\]/g;
/** A person wrote what is between these. */
const CHANNEL_TAG = /<\/?channel\b[^<>]*>/g;
const WRITTEN_BY_CLAUDE =
  /^\s*(?:Implement the following plan:\n|Another Claude session sent a message|This session is being continued from)/;

/**
 * One pass over the tags. A regex for whole blocks would search to the end for each tag that never
 * closes.
 */
function withoutClientBlocks(prompt: string): string {
  const tags = [...prompt.matchAll(CLIENT_TAG)];
  const lastClosed = new Map(tags.map(({ 2: closes, index }) => [closes, index]));
  let kept = "";
  let from = 0;
  let open: string | undefined;
  for (const { 0: tag, 1: opens, 2: closes, index } of tags) {
    if (open && closes === open) {
      open = undefined;
      from = index + tag.length;
    } else if (!open && opens && index < (lastClosed.get(opens) ?? 0)) {
      open = opens;
      kept += `${prompt.slice(from, index)} `;
    }
  }
  return kept + prompt.slice(from);
}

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

/** As in "TypeError: boom, why it happens?" */
const ASKS_US = /\b(?:why|how|what|(?:can|could) you)\b.*\?$/i;

const isOutput = (line: string): boolean => {
  const start = line.trim().slice(0, 300);
  return OUTPUT_SIGNS.some((sign) => sign.test(start)) && !ASKS_US.test(start);
};

/** Words that people type, and that a program's output rarely has. */
const SOUNDS_TYPED = /\b(?:[Ii]|me|[Mm]y|[Ww]e|our|please|[Cc](?:an|ould) you)\b(?![/.-]\w)/;
/** The message ends with its clause, or where the user's own words start. */
const ERROR_IN_LINE =
  /\b[A-Z]\w{0,40}(?:Error|Exception): .*?(?=[,.;]\s|\b(?:I|why|how|what|when|please|can you)\b|$)/s;
const NESTED_BULLET = /^\s+(?:[-*+]|\d+[.)]) /;

/** The lines of a prompt that the user seems to have typed. */
function typedLines(prompt: string): string[] {
  const typed = withoutClientBlocks(prompt)
    .replace(PLACEHOLDER, " ")
    .replace(CHANNEL_TAG, "")
    .slice(0, MAX_TYPED_CHARS);
  const allLines = typed.trimEnd().split("\n");
  const isFenced = findCode(allLines, "strict");
  const lines = allLines.filter((_, at) => !isFenced[at]);
  const outputs = lines.map(isOutput);
  // A paste runs from the first line that looks like output to the end of the last one's paragraph.
  const first = outputs.indexOf(true);
  const last = outputs.lastIndexOf(true);
  const blankAfter = lines.findIndex((line, at) => at > last && !line.trim());
  // With no blank line after it, the prompt's last line is usually the question.
  const end = blankAfter < 0 ? lines.length - 1 : blankAfter;
  const isInPaste = (line: string, at: number): boolean =>
    first >= 0 && at > first && at < end && !SOUNDS_TYPED.test(line);
  const isQuoted = (line: string): boolean => isIndentedOrQuoted(line) && !NESTED_BULLET.test(line);
  const kept = lines.filter((line, at) => !outputs[at] && !isQuoted(line) && !isInPaste(line, at));
  return kept.map((line) => line.replace(ERROR_IN_LINE, ""));
}

const CODE_TOKEN = /[={}<>|\\]|\w\(|\);/;
/** Letters between punctuation; camelCase is not a word. */
const WORD = /^[("'“‘*_]*((?![a-z]+[A-Z])[A-Za-zÀ-ɏ]+(?:['’´`-][A-Za-zÀ-ɏ]+)*)[)"'”’*_.,;:!?…]*$/;
/** Such as OS and MIT. */
const ACRONYM = /\b[A-Z]{2,3}\b/;
const ACCENTED = /[À-ɏ]/;
const OTHER_SCRIPT = /[\u0370-\u1dff\u3040-\ud7ff]/;

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

// Frequent words that belong to one side only; "a", "as", "do", "no" and "me" prove nothing.
const ENGLISH =
  wordSet(`the is are was were be been to of and or but if in on at by with from it its this that these those i you we
they my your our can could should would will not does did have has had what why how when where which who
there please all some an about so then than it's don't i'm`);
const FOREIGN =
  wordSet(`o os um uma de da dos das em na nos nas ao que se por para pra com sem mas mais ou e eu ele ela voce vc meu
minha seu sua isso isto esse essa este esta aqui nao sim foi ser tem ter vai vou vamos pode quero preciso
faz fazer faca como quando onde qual porque agora depois ainda tudo todos muito tambem obrigado obrigada
valeu beleza oi bom erro arquivo testes corrige corrija roda rode cria crie continua continuar tenta novo
certo el la los las del un una es y con pero gracias puedes le les des du et est une je pas pour dans avec
vous der das und ist nicht ich ein eine mit bitte il di che sono`);

/** `lean` is the English signs minus the foreign ones. */
type Tally = { words: number; lean: number };

const wordIn = (token: string): string | undefined =>
  token.length <= 40 ? WORD.exec(token)?.[1]?.toLowerCase() : undefined;

/** 1 for a sign of English, -1 for a sign of another language, or else 0. */
function leanOf(token: string, word: string | undefined): number {
  if (!word) return OTHER_SCRIPT.test(token) ? -1 : 0;
  if (ENGLISH.has(word)) return 1;
  const isForeign = ACCENTED.test(word) || (FOREIGN.has(word) && !ACRONYM.test(token));
  return isForeign ? -1 : 0;
}

const isCodeToken = (token: string): boolean =>
  CODE_TOKEN.test(token) && !token.includes("://") && !OTHER_SCRIPT.test(token);

function isCode(line: string, tokens: string[]): boolean {
  const signs = tokens.filter(isCodeToken).length;
  return signs * 3 >= tokens.length && (signs > 1 || /[;{]$/.test(line.trim()));
}

function tallyLine(line: string): Tally {
  const tally = { words: 0, lean: 0 };
  const tokens = blankInlineCode(line).trim().split(/\s+/);
  if (isCode(line, tokens)) return tally;
  for (const token of tokens) {
    const word = wordIn(token);
    if (word) tally.words++;
    tally.lean += leanOf(token, word);
  }
  return tally;
}

/**
 * The denominator of the error rate. A prompt that is mostly in another language counts for
 * nothing.
 */
export function countEnglishWords(prompt: string): number {
  if (WRITTEN_BY_CLAUDE.test(prompt)) return 0;
  const total = { words: 0, lean: 0 };
  for (const line of typedLines(prompt)) {
    const { words, lean } = tallyLine(line);
    total.lean += lean;
    if (lean >= 0) total.words += words;
  }
  return total.lean < 0 ? 0 : total.words;
}
