// Masks the tokens and passwords in a correction, before it is stored, logged or sent.
// A secret is known by its own shape, so a word in prose is never one.
import { MASK, maskBearer, TOKEN } from "./frozen-mask.ts";
import { isFields, parseJson } from "./text.ts";

/** It may hold / and @. A port with its path is none, and nor is a placeholder. */
const URL_PASSWORD = /(:\/\/[^\s:/@"]{0,256}:)(?!\d+\/|\$\{|<)[^\s"]{1,256}(?=@)/g;

/** As in DB_PASSWORD=value, or senha = "a value". In a URL's query, & starts the next name. */
const ASSIGNMENT =
  /((?:pass(?:word|wd|phrase)|(?<![a-z])(?:db)?pass|_pwd|senha|secret|token|(?:api|access|secret|private)-?key|(?<!primary|foreign|sort|partition|cache)_key)(?:=| ?= ?["'`“]))((?<=["'`“])[^"'`”\n]{1,256}|(?:(?!&\w{1,40}=)[^\s"'`“”])+(?<![.,;:?)]))/gi;
/** A variable, a placeholder, a call or a constant. */
const CODE = /^(?:[$<{[(.*]|your|[\w.]+[([]|[a-z_]+(?:\.[a-z_]+)+$|(?:true|false|null|none)$)/i;

/** A text that already has a mask speaks of a secret too. */
const CREDENTIAL =
  /pass(?:word|wd|phrase|code)|senha|secret|segredo|token|credent?[ci]|keys?\b|(?:log|sign)[ -]?in|authori[sz]ation|(?<!by|com)pass\b|(?<![a-z])(?:pwd?|pin|auth|chave|logar)\b|\s-[pau]|^-p|--user|(?:admin|root):/i;

const VALUE = /[^\s"'`“”]+/g;
/** What stands around a value, and stays: a flag or a name before it, and the sentence's marks. */
const PARTS = /^(-p|[\p{L}_-]+[:=]|[([{]*)(.*[^.,;:?)\]}])(.*)/u;
/** Other marks join the parts of a path or an identifier. */
const PIECE = /[\p{L}\d](?:[\p{L}\p{M}\d!#$%^&*+]|@(?!\d+\.\d)|_(?=\d)|(?<=\p{L})\.(?=\d{3}))*/gu;
const PATH = /^[~.]{0,2}\/|:\/\/|\.[a-z]{2,4}(?::\d+)*$/;
const SHORTEST = { alone: 6, inPath: 16 };

/** These have digits, and are no secret: a standard, a size, a round number, a time or a commit. */
const TECHNICAL = [
  /^(?:sha|md|base|utf|latin|aes|rsa|argon|o?auth|pbkdf|[hre]s|ed|tls|https?|ipv|python|node)v?\d{1,5}[a-z]*$/i,
  /^\d+(?:bit|byte|char|digit|sec|min|minute|hour|day|ms?|px|[kmg]b)s?$/i,
  /^\d{1,4}(?:_?000)+$/,
  /^1[5-9]\d{8}$/,
  /^(?=.*\d[a-f])[\da-f]{7}$/,
];

function isSecret(value: string): boolean {
  const shortest = PATH.test(value) ? SHORTEST.inPath : SHORTEST.alone;
  const pieces = (value.match(PIECE) ?? []).filter((piece) => piece.length >= shortest);
  return pieces.some((piece) => isNoWord(piece) && !TECHNICAL.some((form) => form.test(piece)));
}

/** With no digit, it takes a capital to tell a password from an address such as me@host. */
const isNoWord = (piece: string): boolean =>
  /\d/.test(piece) || (/[@#$]\p{L}/u.test(piece) && /\p{Lu}/u.test(piece));

function maskValues(text: string): string {
  return text.replace(VALUE, (whole) => {
    const [, before = "", value = "", after = ""] = PARTS.exec(whole) ?? [];
    return isSecret(value) ? before + MASK + after : whole;
  });
}

/** The secrets that need no word about a credential. */
function maskKnown(text: string): string {
  const withoutShapes = maskBearer(text.replace(URL_PASSWORD, `$1${MASK}`).replace(TOKEN, MASK));
  return withoutShapes.replace(ASSIGNMENT, (whole, name, value) =>
    CODE.test(value) ? whole : name + MASK,
  );
}

/** Returns the mask for texts that belong together. One may name what another only repeats. */
export function maskFor(texts: string[]): (text: string) => string {
  const speaksOfCredential = texts.some((text) => CREDENTIAL.test(maskKnown(text)));
  return (text) => (speaksOfCredential ? maskValues(maskKnown(text)) : maskKnown(text));
}

export const maskSecrets = (text: string, beside: string[] = []): string =>
  maskFor([text, ...beside])(text);

/** The texts of a correction. The shell version's may lack any of them. */
export type Texts = Partial<Record<"wrong" | "correct" | "explanation" | "raw", string | null>>;

export const textsOf = ({ wrong, correct, explanation, raw }: Texts): string[] =>
  [wrong, correct, explanation, raw].filter((text) => typeof text === "string");

export function maskCorrection<Some extends Texts>(correction: Some): Some {
  const mask = maskFor(textsOf(correction));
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
  const masked = JSON.stringify(fields, (_, value) =>
    typeof value === "string" ? mask(value) : value,
  );
  return masked === JSON.stringify(fields) ? raw : masked;
}
