// All output goes through here: it is made safe to print, coloured, wrapped and written.
import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { styleText } from "node:util";
import { codeOf, home } from "#lib/files.ts";

export type Color = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** Claude Code's pane talks to the drill through pipes, and wraps the lines itself. */
export const inPane = (): boolean => process.env.ENGLISH_NOTES_PANE === "1";
export const onTerminal = (): boolean => isatty(1) || inPane();
export const terminalWidth = (): number => process.stdout.columns || 80;
export const terminalHeight = (): number => process.stdout.rows || 24;
export const inColor = (): boolean =>
  onTerminal() && !process.env.NO_COLOR && process.env.TERM !== "dumb";

/** Word by word, so that wrapping at a space never carries a colour onto the next line. */
export const paint = (color: Color, text: string): string =>
  inColor()
    ? text.replace(/\S+/g, (word) => styleText(color, word, { validateStream: false }))
    : text;

/** Control characters, and the marks that reorder text on screen. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** One line that cannot drive a terminal. */
export const plain = (value: unknown): string =>
  `${value ?? ""}`.replace(UNSAFE, (char) => (/\s/.test(char) ? " " : "�"));

/** JSON.stringify escapes only some of the unsafe characters. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    UNSAFE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export const clip = (text: string, length: number): string =>
  text.replace(new RegExp(`^(.{${length}}).+`, "su"), "$1…");

export const tilde = (path: string): string =>
  path.startsWith(`${home()}/`) ? `~${path.slice(home().length)}` : path;

export const plural = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

/** For a command that the user may copy. Another program may have stored any text as an id. */
export function shellWord(text: unknown): string {
  const word = plain(text);
  const isSafe = /^(?:~\/)?[\p{L}\d_./-]+$/u.test(word);
  return isSafe ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * Returns false once the reader has gone, as after `| head`. console.log would hide a full disk.
 */
export function write(text: string | Buffer, fd = 1): boolean {
  let rest = Buffer.from(text);
  while (rest.length) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if (codeOf(error) === "EPIPE") return false;
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
  return true;
}

export const print = (text = ""): void => void write(`${text}\n`);
export const warn = (message: string): void => void write(`eng-stats: ${plain(message)}\n`, 2);

/**
 * The lines of some prose, wrapped on a terminal. The lead starts the first line and indents the
 * others.
 */
export function layOut(text: string, lead = ""): string[] {
  const indent = " ".repeat(Bun.stringWidth(lead));
  const lines = isatty(1) ? wrap(text, terminalWidth() - indent.length) : [text];
  return lines.map((line, at) => (at ? indent : lead) + line);
}

export const say = (text: string, lead = ""): void => print(layOut(text, lead).join("\n"));

/** Breaks text into lines that fit. Bun 1.3.0 has no wrapAnsi. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(" ").flatMap((word) => splitWord(word, width))) {
    if (line && Bun.stringWidth(`${line} ${word}`) > width) {
      lines.push(line);
      line = word;
    } else line += line ? ` ${word}` : word;
  }
  return [...lines, line];
}

function splitWord(word: string, width: number): string[] {
  if (Bun.stringWidth(word) <= width) return [word];
  const pieces = [""];
  for (const char of Bun.stripANSI(word)) {
    if (Bun.stringWidth(pieces.at(-1) + char) > width) pieces.push(char);
    else pieces[pieces.length - 1] += char;
  }
  return pieces;
}
