// Rows as a table: plain and uncut when piped, fitted to the screen on a terminal.
import { markChanges } from "./diff.ts";
import { onTerminal, paint, plain, print, say, terminalWidth, widthOf, wrap } from "./output.ts";

export type Row = Record<string, unknown>;

const GAP = "  ";
const SENTENCES = ["wrong", "correct", "explanation"];
const NARROWEST_SENTENCE = 22;
const LONGEST_BAR = 40;

/** `bar` names the column to draw bars for. */
export function printTable(columns: string[], rows: Row[], bar?: string): void {
  const cells = rows.map((row) => cellsOf(columns, row));
  const numeric = columns.map((name) => typeof rows[0]?.[name] === "number");
  const natural = columns.map((name, at) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[at] ?? "")), name.length),
  );
  const widths = onTerminal ? fit(columns, natural, numeric) : natural;
  const cramped = columns.some(
    (name, at) => SENTENCES.includes(name) && (widths[at] ?? 0) < Math.min(natural[at] ?? 0, NARROWEST_SENTENCE),
  );
  if (cramped) {
    printStacked(columns, cells);
    return;
  }

  const pad = (text: string, at: number): string => {
    const length = (widths[at] ?? 0) + text.length - widthOf(text);
    return numeric[at] ? text.padStart(length) : text.padEnd(length);
  };
  const render = (row: string[], drawn = ""): string => {
    if (!onTerminal) return row.map(pad).join(GAP).trimEnd();
    const wrapped = row.map((text, at) => wrap(text, widths[at] ?? 0));
    const height = Math.max(...wrapped.map((lines) => lines.length));
    const line = (n: number): string =>
      [...wrapped.map((lines, at) => pad(lines[n] ?? "", at)), n ? "" : drawn].join(GAP).trimEnd();
    return Array.from({ length: height }, (_, n) => line(n)).join("\n");
  };
  const bars =
    bar && onTerminal
      ? drawBars(
          rows.map((row) => Number(row[bar])),
          terminalWidth() - total(widths) - GAP.length,
        )
      : [];
  const header = [columns.map((name) => paint("bold", name)), widths.map((width) => paint("dim", "-".repeat(width)))];
  print([...header.map((row) => render(row)), ...cells.map((row, at) => render(row, bars[at]))].join("\n"));
}

function cellsOf(columns: string[], row: Row): string[] {
  const cells = columns.map((name) => {
    const value = row[name];
    return plain(Array.isArray(value) ? value.join("; ") : name === "per_100_words" ? Number(value).toFixed(2) : value);
  });
  const wrongAt = columns.indexOf("wrong");
  if (onTerminal && wrongAt >= 0) cells.splice(wrongAt, 2, ...markChanges(row.wrong, row.correct));
  return cells;
}

const total = (widths: number[]): number => widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);

/** Narrows the widest text column until all fit. Ids and times give way only where nothing else can. */
function fit(columns: string[], natural: number[], numeric: boolean[]): number[] {
  const widths = natural.map((width) => Math.min(width, terminalWidth()));
  const isProse = columns.map((name) => SENTENCES.includes(name) || name === "examples");
  while (total(widths) > terminalWidth()) {
    const slack = widths.map((width, at) =>
      numeric[at] || width <= 4 ? 0 : width + (isProse[at] && width > 12 ? terminalWidth() : 0),
    );
    const at = slack.indexOf(Math.max(...slack));
    if (!slack[at]) break;
    widths[at] = (widths[at] ?? 0) - 1;
  }
  return widths;
}

function drawBars(values: number[], room: number): string[] {
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  return values.map((value) => {
    const eighths = room > 0 && value > 0 ? Math.ceil((value / most) * Math.min(room, LONGEST_BAR) * 8) : 0;
    return paint("cyan", "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉".charAt(eighths % 8).trim());
  });
}

/** Sentences squeezed into narrow columns cannot be read, so each gets a line of its own. */
function printStacked(columns: string[], cells: string[][]): void {
  const leads: Record<string, string> = {
    wrong: paint("red", "  - "),
    correct: paint("green", "  + "),
    explanation: "    ",
  };
  for (const [n, row] of cells.entries()) {
    const named = row.map((text, at) => [columns[at] ?? "", text] as const).filter(([, text]) => text);
    const facts = named.filter(([name]) => !leads[name]).map(([name, text]) => (name === "id" ? `id ${text}` : text));
    if (n) print();
    say(paint("dim", facts.join(" · ")));
    for (const [name, text] of named) if (leads[name]) say(text, leads[name]);
  }
}
