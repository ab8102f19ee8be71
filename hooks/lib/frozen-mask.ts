// The masks that keys and folder names are made with. They are stored format, so nothing here may
// change. A new pattern goes in secrets.ts.

export const MASK = "[secret]";

export const TOKEN =
  /\b(?:[spr]k[-_](?:ant|proj|live|test)[-_][\w-]{8,}|sk-[A-Za-z\d]{20}[\w-]*|(?:gh[pousr]|npm|hf|whsec)_[A-Za-z\d]{16}\w*|(?:github_pat_|glpat-|pypi-Ag|xox[a-z]-|xapp-|AIza|ya29\.)[\w-]{10,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,}(?:\.[\w-]*){0,2})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-"]*/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"]{0,256}:)[^\s/"]{1,256}(?=@)/g;
const ASSIGNED = /((?:password|passwd|secret|token|(?:api|access|secret)_?key)=)[^\s&"\\]{6,}/gi;
const BEARER = /\b([Bb]earer )(?=[A-Za-z]{0,40}[\d._])[\w.~+/=-]{16,}/g;

export const maskBearer = (text: string): string => text.replace(BEARER, `$1${MASK}`);

/** Up to version 0.3, keys were made with this one. */
export function firstMask(text: string): string {
  const withoutShapes = text.replace(TOKEN, MASK).replace(URL_PASSWORD, `$1${MASK}`);
  return maskBearer(withoutShapes.replace(ASSIGNED, `$1${MASK}`));
}

const PASSWORD =
  /((?:pass(?:word|wd|phrase)|(?<![a-z])(?:db)?pass|_pwd|senha|secret|token|(?:api|access|secret)[_-]?key)["']? *([=:]) *["'`“]?)((?<=["'`“])[^"'`”\\\n]{6,256}(?=["'`”])|[^\s"'`“\\][^\s"`\\]{4,}[^\s"'`”\\.,;:?)])/gi;

export function keyMask(text: string): string {
  return firstMask(text).replace(PASSWORD, (whole, name: string, sign: string, value: string) => {
    const isProse = sign === ":" && /^[\p{L}\p{M}'’ ]+$/u.test(value);
    return isProse || value.startsWith(MASK) ? whole : name + MASK;
  });
}
