// Draws what eng-stats printed. In a small pane, the lines that matter least give way.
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

export const FIELD = "answer";

interface View {
  lines: string[];
  hasEnded: boolean;
  rows: number;
  onSubmit: (text: string) => void;
}

export function drawPane(elements: Elements, { lines, hasEnded, rows, onSubmit }: View): Element {
  const { Box, Input } = elements;
  const parts = toParts(lines.filter((line) => line.trim())).map(({ lines, ...layout }) => {
    const children = lines.map((line) => drawText(elements, line, rows - 1));
    return Box({ flexDirection: "column", overflow: "hidden", ...layout, children });
  });
  // With no field the pane has no keys, and Esc would stop Claude's task. So it stays at the end.
  const label = hasEnded ? "Press Esc to close" : "Answer (Esc closes)";
  const field = Input({ key: FIELD, label, value: "", autoFocus: true, onSubmit });
  const children = [...parts, Box({ flexShrink: 0, children: [field] })];
  return Box({ flexDirection: "column", height: rows, children });
}

/** The part with the highest `flexShrink` gives way first. */
interface Part {
  lines: string[];
  flexShrink: number;
  /** It loses its first lines, and not its last. */
  justifyContent?: "flex-end";
}

const older = (lines: string[], flexShrink = 10_000): Part => ({
  lines,
  flexShrink,
  justifyContent: "flex-end",
});

/** The question always stays. So does the last answer, until the user types the next. */
function toParts(lines: string[]): Part[] {
  const questions = [...lines.keys()].filter((at) => QUESTION.test(lines[at] ?? ""));
  const question = questions.at(-1) ?? -1;
  const typed = lines.findLastIndex((line) => line.startsWith("> "));
  const answer = lines.findLastIndex((line) => line.startsWith("  + "));
  const pinned = (at: number): Part => ({ lines: lines.slice(at, at + 1), flexShrink: 0 });
  const previousQuestion = questions.at(-2);
  if (answer > typed) {
    const next = question > answer ? question : lines.length;
    const reason = lines.slice(answer + 1, next);
    return [
      older(lines.slice(previousQuestion, answer)),
      pinned(answer),
      { lines: reason, flexShrink: 1 },
      pinned(next),
    ];
  }
  const reply = Math.max(question, typed) + 1;
  const tries = lines.slice(question + 1, reply);
  return [
    older(lines.slice(previousQuestion, Math.max(0, question))),
    pinned(question),
    older(tries, 100),
    { lines: lines.slice(reply), flexShrink: 1 },
  ];
}

export function drawText(
  { Box, Text }: Elements,
  line: string,
  maxLines: number,
  plain: Style = {},
): Element {
  const pieces = line.split(`${ESCAPE}[`).map((piece, at) => {
    const code = at ? piece.slice(0, piece.indexOf("m")) : "";
    const text = at ? piece.slice(code.length + 1) : piece;
    return Text({ ...(STYLES[code] ?? plain), children: text });
  });
  return Box({ flexShrink: 0, children: [Text({ maxLines, children: pieces })] });
}
