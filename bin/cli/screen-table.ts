// A table fitted to the terminal, with bars and the changed words marked.
import { markChanges } from "./diff.ts";
import { paint, print, say, terminalWidth, wrap } from "./output.ts";
import { type Column, GAP, pad, type Row } from "./table.ts";

const SENTENCES = ["wrong", "correct", "explanation"];
const NARROWEST_SENTENCE = 22;
const LONGEST_BAR = 40;

export function printOnScreen(natural: Column[], rows: Row[], bar?: string): void {
  const wrongAt = natural.findIndex(({ name }) => name === "wrong");
  const cells = rows.map((row, n) => {
    const texts = natural.map(({ texts }) => texts[n] ?? "");
    return wrongAt < 0 ? texts : texts.toSpliced(wrongAt, 2, ...markChanges(row.wrong, row.correct));
  });
  const columns = fit(natural);
  const isCramped = ({ name, width }: Column, at: number): boolean =>
    SENTENCES.includes(name) && width < Math.min(natural[at]?.width ?? 0, NARROWEST_SENTENCE);
  if (columns.some(isCramped)) {
    printStacked(columns, cells);
    return;
  }

  const render = (row: string[], drawn = ""): string => {
    const wrapped = columns.map(({ width }, at) => wrap(row[at] ?? "", width));
    const height = Math.max(...wrapped.map((lines) => lines.length));
    const line = (n: number): string =>
      [...columns.map((column, at) => pad(wrapped[at]?.[n] ?? "", column)), n ? "" : drawn].join(GAP).trimEnd();
    return Array.from({ length: height }, (_, n) => line(n)).join("\n");
  };
  const bars = drawBars(bar ? rows.map((row) => Number(row[bar])) : [], terminalWidth() - total(columns) - GAP.length);
  const names = columns.map(({ name }) => paint("bold", name));
  const dashes = columns.map(({ width }) => paint("dim", "-".repeat(width)));
  print([render(names), render(dashes), ...cells.map((row, at) => render(row, bars[at]))].join("\n"));
}

const total = (columns: Column[]): number => columns.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length);

/** Narrows the widest text column until all fit. Ids and times give way only where nothing else can. */
function fit(natural: Column[]): Column[] {
  const columns = natural.map((column) => ({
    ...column,
    ascii: false,
    width: Math.min(column.width, terminalWidth()),
  }));
  const slackOf = ({ name, numeric, width }: Column): number => {
    const isProse = SENTENCES.includes(name) || name === "examples";
    return numeric || width <= 4 ? 0 : width + (isProse && width > 12 ? terminalWidth() : 0);
  };
  while (total(columns) > terminalWidth()) {
    const widest = columns.reduce((a, b) => (slackOf(b) > slackOf(a) ? b : a));
    if (!slackOf(widest)) break;
    widest.width--;
  }
  return columns;
}

function drawBars(values: number[], room: number): string[] {
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  return values.map((value) => {
    const eighths = room > 0 && value > 0 ? Math.ceil((value / most) * Math.min(room, LONGEST_BAR) * 8) : 0;
    return paint("cyan", "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉".charAt(eighths % 8).trim());
  });
}

/** Sentences squeezed into narrow columns cannot be read, so each gets a line of its own. */
function printStacked(columns: Column[], cells: string[][]): void {
  const leads: Record<string, string> = {
    wrong: paint("red", "  - "),
    correct: paint("green", "  + "),
    explanation: "    ",
  };
  for (const [n, row] of cells.entries()) {
    const named = row.map((text, at) => [columns[at]?.name ?? "", text] as const).filter(([, text]) => text);
    const facts = named.filter(([name]) => !leads[name]).map(([name, text]) => (name === "id" ? `id ${text}` : text));
    if (n) print();
    say(paint("dim", facts.join(" · ")));
    for (const [name, text] of named) if (leads[name]) say(text, leads[name]);
  }
}
