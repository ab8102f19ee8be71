// All output goes through here: whole, quiet on a closed pipe, and with stored text made harmless.
import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../../hooks/lib/home.ts";

// Asking fstat first spares a pipe the cost of process.stdout, and its bugs in older Buns.
export const onTerminal: boolean = fstatSync(1).isCharacterDevice() && process.stdout.isTTY === true;
export const terminalWidth = (): number => process.stdout.columns || 80;
export const inColor: boolean = onTerminal && !process.env.NO_COLOR && process.env.TERM !== "dumb";

const COLORS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Color = keyof typeof COLORS;

/** Word by word, so that wrapping at a space never carries a colour onto the next line. */
export const paint = (color: Color, text: string): string =>
  inColor ? text.replace(/\S+/g, `\x1b[${COLORS[color]}m$&\x1b[0m`) : text;

/** Printable ASCII needs neither measuring nor cleaning, and both are slow. */
export const isAscii = (text: string): boolean => !/[^ -~]/.test(text);

/** Columns on screen. */
export const widthOf = (text: string): number => (isAscii(text) ? text.length : Bun.stringWidth(text));

/** Control characters, and the marks that reorder text on screen. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** One line that cannot drive a terminal. */
export function plain(value: unknown): string {
  const text = `${value ?? ""}`;
  return isAscii(text) ? text : text.replace(UNSAFE, (char) => (/\s/.test(char) ? " " : "�"));
}

/** JSON.stringify escapes only some of the unsafe characters. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Returns false once the reader has gone, as after `| head`. */
export function write(text: string, fd = 1): boolean {
  for (let rest = Buffer.from(text); rest.length; ) {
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

/** Prints prose, wrapped on a terminal. The lead starts the first line and indents the others. */
export function say(text: string, lead = ""): void {
  const indent = " ".repeat(widthOf(lead));
  const lines = onTerminal ? wrap(text, terminalWidth() - indent.length) : [text];
  print(lead + lines.join(`\n${indent}`));
}

export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(" ").flatMap((word) => splitWord(word, width))) {
    if (line && widthOf(`${line} ${word}`) > width) {
      lines.push(line);
      line = word;
    } else line += line ? ` ${word}` : word;
  }
  return [...lines, line];
}

function splitWord(word: string, width: number): string[] {
  if (widthOf(word) <= width) return [word];
  const pieces = [""];
  for (const char of Bun.stripANSI(word)) {
    const last = pieces.pop() + char;
    pieces.push(...(widthOf(last) > width ? [last.slice(0, -char.length), char] : [last]));
  }
  return pieces;
}
