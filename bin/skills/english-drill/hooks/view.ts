// Draws the drill's output. The question and the field stay in view, and older lines give way.
import type { Element, Elements, Style } from "./api.ts";

const ESCAPE = "\u001b";
/** The pane goes blank if it gets a terminal's codes, so they become styles. */
const STYLES: Record<string, Style> = {
  1: { bold: true },
  2: { dimColor: true },
  31: { color: "red" },
  32: { color: "green" },
  33: { color: "yellow" },
};
const QUESTION = /^(?:\d+\/\d+|Again) {2}/;

interface View {
  lines: string[];
  hasEnded: boolean;
  rows: number;
  onSubmit: (text: string) => void;
}

export function draw(elements: Elements, { lines, hasEnded, rows, onSubmit }: View): Element {
  const { Box, Input } = elements;
  const parts = toParts(
    lines.filter((line) => line.trim()),
    hasEnded,
  ).map(({ lines, ...layout }) => {
    const children = lines.map((line) => drawLine(elements, line, rows - 1));
    return Box({ flexDirection: "column", overflow: "hidden", ...layout, children });
  });
  // With no field the pane has no keys, and Esc would stop Claude's task. So it stays at the end.
  const label = hasEnded ? "Press Esc to close" : "Answer";
  const field = Input({ key: "answer", label, value: "", autoFocus: true, onSubmit });
  const children = [...parts, Box({ flexShrink: 0, children: [field] })];
  return Box({ flexDirection: "column", height: rows, children });
}

/** In a small pane, the part with the highest `flexShrink` gives way first. */
interface Part {
  lines: string[];
  flexShrink: number;
  /** It loses its first lines, and not its last. */
  justifyContent?: "flex-end";
}

function toParts(lines: string[], hasEnded: boolean): Part[] {
  const older = { flexShrink: 1000, justifyContent: "flex-end" } as const;
  const questions = [...lines.keys()].filter((at) => QUESTION.test(lines[at] ?? ""));
  const current = questions.at(-1);
  if (hasEnded || current === undefined) return [{ ...older, lines: lines.slice(current) }];
  const typed = lines.findLastIndex((line) => line.startsWith("> "));
  const reply = Math.max(current, typed) + 1;
  return [
    { ...older, lines: lines.slice(questions.at(-2), current) },
    { flexShrink: 0, lines: lines.slice(current, current + 1) },
    { ...older, flexShrink: 100, lines: lines.slice(current + 1, reply) },
    { flexShrink: 1, lines: lines.slice(reply) },
  ];
}

function drawLine({ Box, Text }: Elements, line: string, maxLines: number): Element {
  const pieces = line.split(`${ESCAPE}[`).map((piece, at) => {
    const code = at ? piece.slice(0, piece.indexOf("m")) : "";
    const text = at ? piece.slice(code.length + 1) : piece;
    return Text({ ...STYLES[code], children: text });
  });
  return Box({ flexShrink: 0, children: [Text({ maxLines, children: pieces })] });
}
