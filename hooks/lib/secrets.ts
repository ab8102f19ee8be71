// Masks the tokens and passwords in a text, before it is stored or logged.
import type { Fix, Pair } from "./turn.ts";

const TOKEN =
  /\b(?:[spr]k[-_](?:ant|proj|live|test)[-_][\w-]{8,}|sk-[A-Za-z\d]{20}[\w-]*|(?:gh[pousr]|npm|hf|whsec)_[A-Za-z\d]{16}\w*|(?:github_pat_|glpat-|pypi-Ag|xox[a-z]-|xapp-|AIza|ya29\.)[\w-]{10,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,}(?:\.[\w-]*){0,2})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-"]*/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"]{0,256}:)[^\s/"]{1,256}(?=@)/g;
const ASSIGNED = /((?:password|passwd|secret|token|(?:api|access|secret)_?key)=)[^\s&"\\]{6,}/gi;
const BEARER = /\b([Bb]earer )(?=[A-Za-z]{0,40}[\d._])[\w.~+/=-]{16,}/g;

export const MASK = "[secret]";

/** Version 0.3 masked only these, and made its keys from the result. So these four patterns must not change. */
export const maskTokens = (text: string): string =>
  text
    .replace(TOKEN, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(ASSIGNED, `$1${MASK}`)
    .replace(BEARER, `$1${MASK}`);

const SECRET_NAME =
  /pass(?:word|wd|phrase)|(?<![a-z])(?:db)?pass|_pwd|senha|secret|token|(?:api|access|secret)[_-]?key/;
const QUOTED_VALUE = /(?<=["'`“])[^"'`”\\\n]{6,256}(?=["'`”])/;
/** A mark at its end belongs to the sentence. */
const BARE_VALUE = /[^\s"'`“\\][^\s"`\\]{4,}[^\s"'`”\\.,;:?)]/;
const PASSWORD = new RegExp(
  `((?:${SECRET_NAME.source})["']? *([=:]) *["'\`“]?)(${QUOTED_VALUE.source}|${BARE_VALUE.source})`,
  "gi",
);

export function maskSecrets(text: string): string {
  return maskTokens(text).replace(PASSWORD, (whole, name: string, sign: string, value: string) => {
    // As in "the token: expired again".
    const isProse = sign === ":" && /^[\p{L}\p{M}'’ ]+$/u.test(value);
    return isProse || value.startsWith(MASK) ? whole : name + MASK;
  });
}

/** Text that is fit to store. */
export const cleanText = (text: string, mask = maskSecrets): string =>
  mask(text.trim().toWellFormed());

export const masked = ({ wrong, correct }: Pair, mask = maskSecrets): Fix => ({
  wrong: cleanText(wrong ?? "", mask),
  correct: cleanText(correct ?? "", mask),
});
