// Makes text safe to print, and gives it colour.
import { isatty } from "node:tty";
import { styleText } from "node:util";

export type Color = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export const onTerminal = (): boolean => isatty(1);
export const terminalWidth = (): number => process.stdout.columns || 80;
export const terminalHeight = (): number => process.stdout.rows || 24;
export const inColor = (): boolean => onTerminal() && !process.env.NO_COLOR && process.env.TERM !== "dumb";

/** Word by word, so that wrapping at a space never carries a colour onto the next line. */
export const paint = (color: Color, text: string): string =>
  inColor() ? text.replace(/\S+/g, (word) => styleText(color, word, { validateStream: false })) : text;

/** Control characters, and the marks that reorder text on screen. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** One line that cannot drive a terminal. */
export const plain = (value: unknown): string =>
  `${value ?? ""}`.replace(UNSAFE, (char) => (/\s/.test(char) ? " " : "�"));

/** JSON.stringify escapes only some of the unsafe characters. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** For a command that the user may copy. Another program may have stored any text as an id. */
export const shellWord = (text: unknown): string =>
  /^[\p{L}\d_-]+$/u.test(plain(text)) ? plain(text) : `'${plain(text).replaceAll("'", "'\\''")}'`;
