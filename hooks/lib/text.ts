// Text from outside: made fit to store, told apart from what it only quotes, and counted.

const TOKEN =
  /\b(?:[spr]k[-_](?:ant|proj|live|test)[-_][\w-]{8,}|sk-[A-Za-z\d]{20}[\w-]*|(?:gh[pousr]|npm|hf|whsec)_[A-Za-z\d]{16}\w*|(?:github_pat_|glpat-|pypi-Ag|xox[a-z]-|xapp-|AIza|ya29\.)[\w-]{10,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,}(?:\.[\w-]*){0,2})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-"]*/g;
const SHORTEST_TOKEN = 14;
const URL_PASSWORD = /(:\/\/[^\s:/@"]{0,256}:)[^\s/"]{1,256}(?=@)/g;
const ASSIGNED = /((?:password|passwd|secret|token|(?:api|access|secret)_?key)=)[^\s&"\\]{6,}/gi;
const BEARER = /\b([Bb]earer )(?=[A-Za-z]{0,40}[\d._])[\w.~+/=-]{16,}/g;

/** The plain tests spare ordinary sentences the cost of compiling each pattern. */
export function maskSecrets(text: string): string {
  let masked = text.length < SHORTEST_TOKEN ? text : text.replace(TOKEN, "[secret]");
  if (masked.includes("://")) masked = masked.replace(URL_PASSWORD, "$1[secret]");
  if (masked.includes("=")) masked = masked.replace(ASSIGNED, "$1[secret]");
  if (masked.includes("earer ")) masked = masked.replace(BEARER, "$1[secret]");
  return masked;
}

export const cleanText = (text: string): string => maskSecrets(text.trim().toWellFormed());

/** What stays the same when a model repeats a sentence. */
export const comparable = (text: string): string => text.normalize().replace(/\s+/g, " ");

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The stored form of a time: UTC, as SQLite's datetime() writes it. */
export const timestamp = (ms: number): string => new Date(ms).toISOString().slice(0, 19).replace("T", " ");

/** A short identifying string from Claude Code, fit to store. */
export const label = (value: unknown): string | null =>
  typeof value === "string" && value ? value.slice(0, 1000).toWellFormed() : null;

/** The root's basename. A worktree belongs to the project that holds it. */
export function projectName(root: unknown): string | null {
  if (typeof root !== "string") return null;
  return label(
    maskSecrets(/([^/\\]+)(?:[/\\]\.claude[/\\]worktrees[/\\].*|[/\\]*)$/.exec(root.slice(-1000))?.[1] ?? root),
  );
}

/** A quick test that spares clean turns the reader of notes. */
export const mayHoldNotes = (reply: string): boolean => /english[-_ ]note|notas de ingl/i.test(reply);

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

/** Spaces out code spans, keeping every position. An unclosed span runs to the end of the line. */
export function blankInlineCode(line: string): string {
  if (!line.includes("`")) return line;
  let blanked = "";
  let openMarks = "";
  for (const { 0: marks, index } of line.matchAll(/`+/g)) {
    // After a letter it is a mistyped apostrophe.
    if (!openMarks && !/\w/.test(line[index - 1] ?? "")) {
      blanked += line.slice(blanked.length, index);
      openMarks = marks;
    } else if (marks === openMarks) {
      blanked += " ".repeat(index + marks.length - blanked.length);
      openMarks = "";
    }
  }
  return openMarks ? blanked.padEnd(line.length) : blanked + line.slice(blanked.length);
}

const NOT_TYPED =
  /<(pasted_content|system-reminder|ide_[a-z_]{1,30})\b[\s\S]*?(?:<\/\1[^>]{0,80}>|$)|\[(?:Image|Pasted text) #[^\]]{1,40}\]/g;
const TOOL_OUTPUT =
  /^\s*(?:\$ |at .{0,300}:\d+|File "|Traceback \(|npm (?:ERR|error|warn)|\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d|\[?(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL|FAIL)\b|(?:\w{0,40}(?:Error|Exception)|error|fatal|warning|bash)(?: TS\d+|\[\w+\])?: |\S{1,300}:\d+:|@@ |diff --git)/;
const CODE_TOKEN = /[={}<>|\\]|\w\(|\);/;
/** Letters between punctuation; camelCase is not a word. */
const WORD = /^[("'“‘*_]*((?![a-z]+[A-Z])[A-Za-zÀ-ɏ]+(?:['’´`-][A-Za-zÀ-ɏ]+)*)[)"'”’*_.,;:!?…]*$/;
const ACCENTED = /[À-ɏ]/;
const OTHER_SCRIPT = /[\u0370-\u1dff\u3040-\ud7ff]/;

const wordSet = (words: string): Set<string> => new Set(words.replaceAll("\n", " ").split(" "));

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
vous der das und ist nicht ich ein eine mit bitte il di che per sono`);

interface Tally {
  words: number;
  /** English signs minus foreign ones. */
  lean: number;
}

function tallyLine(line: string): Tally {
  const tally = { words: 0, lean: 0 };
  const tokens = blankInlineCode(line).trim().split(/\s+/);
  let code = 0;
  for (const token of tokens) {
    const word = token.length <= 40 ? WORD.exec(token)?.[1]?.toLowerCase() : undefined;
    if (word) {
      tally.words++;
      if (ENGLISH.has(word)) tally.lean++;
      else if (FOREIGN.has(word) || ACCENTED.test(word)) tally.lean--;
    } else if (OTHER_SCRIPT.test(token)) tally.lean--;
    else if (CODE_TOKEN.test(token) && !token.includes("://")) code++;
  }
  const isCode = code * 3 >= tokens.length && (code > 1 || /[;{]$/.test(line.trim()));
  return isCode ? { words: 0, lean: 0 } : tally;
}

/** The denominator of the error rate. A prompt that is mostly in another language counts for nothing. */
export function countEnglishWords(prompt: string): number {
  const isFenced = fenceTracker();
  const total = { words: 0, lean: 0 };
  for (const line of prompt.replace(NOT_TYPED, " ").split("\n")) {
    if (isFenced(line) || isIndentedOrQuoted(line) || TOOL_OUTPUT.test(line)) continue;
    const { words, lean } = tallyLine(line);
    total.lean += lean;
    if (lean >= 0) total.words += words;
  }
  return total.lean < 0 ? 0 : total.words;
}
