// Masks the tokens and passwords in a text, before it is stored, logged or sent.
// A secret is known by what stands before it. The less that says, the more its value must say.
import { MASK, maskBearer, maskShapes } from "./frozen-mask.ts";
import { isFields, parseJson } from "./text.ts";

/** Most texts have none of these, and need no closer look. */
const ANY_SIGN = /pass|pwd|senha|secret|segredo|token|key|chave|basic|(?:^|\s)-[pau]|--user/i;

const PASSWORD = "(?:pass(?:words?|wd|phrase|code)|senha|[_-]pwd|(?:db|[a-z]_)pass)";
const TOKEN = "(?:secret|segredo|token|(?:api|access|secret|private)[ _-]?key|chave d[ae] api)";
const KEY = "(?<!(?:primary|foreign|sort|partition|cache) )(?:key|chave)";
const NAMED_KEY = "(?<!primary|foreign|sort|partition|cache)[_-]key";
/** Not the verb, as in "make the tests pass:". */
const PASS = String.raw`(?<!\b(?:tests?|checks?|build|ci|it|they|to|not|must|should) )\b(?:pass|pwd)`;

/** As in "the password for the admin user is". */
const OWNER = String.raw`(?: (?:for|of|to|in|on|d[aeo]|n[ao])(?: \S{1,40}){1,3}?)?`;
const IS =
  "(?:['’]s|(?: it)? (?:is|are|was|(?:will|should|must) be|=|-?->|é|eh|e|era))(?: now| still)?:? ";
const TO = " (?:to|as|with|para|pra|como) ";
const COLON = `["']? *: *`;
const EQUALS = `["']? *= *`;
const QUOTE = "[\"'`“]";
const PROGRAM = String.raw`\b(?:mysql\w*|mariadb|mongo\w*|sshpass|redis-cli|login)\b`;
const SHORT_FLAG = String.raw`(?<!\S)-p ?`;

/** A file, an address, a variable, an algorithm, a size, a version or a date. */
const TECHNICAL = [
  /^(?:[(<]|[~.]{0,2}\/|\.env|\$\{?[A-Z_]+\}?$|#\d+$)|:\/\//,
  /\.(?:[jt]sx?|json|ya?ml|toml|py|go|rs|java|rb|php|md|txt|env|pem|sh|sql|com|br)(?::\d+)*$/,
  /^(?:sha|base|utf|aes|rsa|argon|oauth|pbkdf|[hr]s|ed)-?\d{1,5}(?:id|-[a-z]+)?$/i,
  /^\d+\+?-?(?:bit|byte|char|character|digit|min|minute|hour|day|m|[kmg]b)s?$/i,
  /^(?:v\d+(?:\.\d+)+|\d{4}-\d\d-\d\d)$/,
];
/** What comes after an option's name in a sentence about that option. */
const ABOUT_AN_OPTION =
  /^(?:-.*|.{0,5}|option|argument|parameter|instead|because|before|should|without|\w+n['’]t)$/i;

type Test = (value: string) => boolean;

const isTechnical: Test = (value) => TECHNICAL.some((form) => form.test(value));
const isSet: Test = (value) => value.length >= 4 && !/^(?:true|false|null|none)$/i.test(value);
const isOneWord: Test = (value) => isSet(value) && !/\s/.test(value);
const isArgument: Test = (value) => !ABOUT_AN_OPTION.test(value);
const isNoWord: Test = (value) =>
  value.length >= 6 && /[^\p{L}\p{M}'’ !]/u.test(value) && !isTechnical(value);
const isPassword: Test = (value) =>
  /^\d{4,}$/.test(value) || (isNoWord(value) && /\d|[!@#$%^&*+=]./.test(value));
const isPort: Test = (value) => /^[\d:]{1,5}(?::\d+)?$/.test(value);
/** The flag `-p` also takes ports, addresses and folders. */
const isFlagPassword: Test = (value) => isPassword(value) && !isPort(value) && !/[:/]/.test(value);
const isMixedCase: Test = (value) => /[a-z]/.test(value) && /[A-Z]/.test(value);
const isRandom: Test = (value) =>
  isPassword(value) && /^(?=.*\d)(?=.*[a-z])(?:.{16}|(?=.*[A-Z!@#$%^&*]).{8})/.test(value);

/** What stands before a secret, and the test that its value must pass. */
const FORMS: [before: string, test: Test][] = [
  [`(?:${PASSWORD}|${TOKEN}|${NAMED_KEY})${EQUALS}`, isSet],
  [`${PASS}${EQUALS}`, (value): boolean => isSet(value) && !isTechnical(value)],
  [`(?:${PASSWORD}|${TOKEN})${COLON}`, isNoWord],
  [`(?:${PASS}|${NAMED_KEY})${COLON}`, isPassword],
  [`(?:${PASSWORD}|${TOKEN})_[a-z_]{1,30}${EQUALS}`, isPassword],
  [`${PASSWORD}(?:${COLON}|${OWNER}${IS}|${TO})(?=${QUOTE})`, isOneWord],
  [`(?:${PASSWORD}|${TOKEN}|${NAMED_KEY})${OWNER}(?:${IS}|${COLON})`, isPassword],
  [`(?:${PASSWORD}(?:${OWNER}${TO}| )|${PASS}${IS})`, isPassword],
  [`(?:${TOKEN}|${KEY})(?:${EQUALS}|${COLON}|${OWNER}${IS}|${TO}| )`, isRandom],
  [String.raw`(?<!\S)(?=\S+ (?:is|as|é|como) (?:\w+ ){0,2}${PASSWORD}\b)`, isPassword],
  [`--(?:[a-z]+-)?(?:${PASSWORD}|pass|${TOKEN}) +`, isArgument],
  [`${PROGRAM}.{0,200}? -[pa] ?`, (value): boolean => isArgument(value) && !isPort(value)],
  [`${SHORT_FLAG}(?=.{0,200}?${PROGRAM})`, isFlagPassword],
  // A correction may quote the flag without its program.
  [SHORT_FLAG, (value): boolean => isFlagPassword(value) && isMixedCase(value)],
  [String.raw`\bcurl\b.{0,200}? (?:-u|--user)[ =]?["']?[^\s:]{1,64}:`, isSet],
  ["authorization: basic ", isArgument],
];

let patterns: { before: RegExp; test: Test }[] | undefined;

/**
 * All that is in quotes. Or else up to a space, without a last mark that belongs to the sentence.
 */
const VALUE = /(?<=(["'`])).{1,256}?(?=\1)|(?<=“)[^”\n]{1,256}|[^\s"`”]*[^\s"'`”.,;:?)]/y;
const IN_QUERY = /[?&][\w-]*$/;
const COUNT = /^(?:\d{1,7}k?|\d{1,3}(?:[.,_]\d{3}){1,2})$/i;

interface Secret {
  before: string;
  value: string;
}

function secretAfter(text: string, { 0: before, index }: RegExpExecArray): Secret {
  VALUE.lastIndex = index + before.length;
  const value = VALUE.exec(text)?.[0] ?? "";
  // In a URL's query, & starts the next parameter.
  const isParameter = IN_QUERY.test(text.slice(Math.max(0, index - 40), index));
  return { before, value: isParameter ? value.replace(/&[\w-]+=.*/, "") : value };
}

/** As in "the max token: 100000". */
const isTokenCount = ({ before, value }: Secret): boolean =>
  /^token/i.test(before) && COUNT.test(value);

function findSecrets(text: string): Secret[] {
  if (!ANY_SIGN.test(text)) return [];
  patterns ??= FORMS.map(([before, test]) => ({
    before: new RegExp(`${before}${QUOTE}?`, "gi"),
    test,
  }));
  return patterns.flatMap(({ before, test }) => {
    const candidates = [...text.matchAll(before)].map((match) => secretAfter(text, match));
    return candidates.filter((secret) => test(secret.value) && !isTokenCount(secret));
  });
}

const maskKnownShapes = (text: string): string => maskBearer(maskShapes(text));

/** `beside` are texts that may name a secret which this one only repeats. */
export function maskSecrets(text: string, beside: string[] = []): string {
  let masked = maskKnownShapes(text);
  const secrets = [masked, ...beside.filter((other) => other !== text)].flatMap(findSecrets);
  secrets.sort((a, b) => b.value.length - a.value.length);
  for (const { before, value } of secrets) {
    masked = masked.replaceAll(before + value, () => before + MASK);
    // A plain word may be innocent in another place.
    if (value.length >= 6 && isPassword(value)) masked = masked.replaceAll(value, MASK);
  }
  return masked;
}

/** The texts of a correction. The shell version's may lack any of them. */
export type Texts = Partial<Record<"wrong" | "correct" | "explanation" | "raw", string | null>>;

export const sentencesOf = ({ wrong, correct, explanation }: Texts): string[] =>
  [wrong, correct, explanation].filter((text) => typeof text === "string");

/** The same correction, with the secrets of each text masked in all of them. */
export function maskCorrection<Some extends Texts>(correction: Some): Some {
  const beside = sentencesOf(correction).filter((text) => ANY_SIGN.test(text));
  const mask = (text: string): string => maskSecrets(text, beside);
  const masked = { ...correction };
  for (const name of ["wrong", "correct", "explanation"] as const) {
    const text = correction[name];
    if (typeof text === "string") masked[name] = mask(text);
  }
  if (typeof correction.raw === "string") masked.raw = maskRaw(correction.raw, mask);
  return masked;
}

/** JSON is masked value by value, because an escape can hide where a secret starts or ends. */
function maskRaw(raw: string, mask: (text: string) => string): string {
  const fields = parseJson(raw);
  if (!isFields(fields)) return mask(raw);
  const masked = JSON.stringify(fields, (name, value) => {
    if (typeof value !== "string") return value;
    // A field's name can say that it holds a secret.
    return mask(`${name}: ${value}`).slice(name.length + 2);
  });
  return masked === JSON.stringify(fields) ? raw : masked;
}
