import { loadRules, type Rules } from "../../../hooks/lib/english/rules.ts";
import { mistakeOf, type Pair } from "../../../hooks/lib/store/identity.ts";
import { readFilter } from "../arguments/filter.ts";
import type { Arguments } from "../arguments/parse.ts";
import { readRuleId } from "../arguments/rule-id.ts";
import { openHistory } from "../history.ts";
import { correctionsOfRule, storedRuleIds } from "../queries/reports.ts";
import { printRows } from "../report.ts";
import { describeRule } from "../study/lessons.ts";
import { showFix } from "../terminal/changes.ts";
import { EXPLANATION, HITS, ID, PROJECT, type Row, SENTENCES, TIME } from "../terminal/columns.ts";
import { layOut, print, say } from "../terminal/output.ts";
import { onTerminal, paint, plain, shellWord, terminalHeight } from "../terminal/style.ts";
import { printTable } from "../terminal/table.ts";

const MOST_PROPOSALS = 10;

export function run({ args: [typed = ""], flags }: Arguments): void {
  using db = openHistory();
  const rules = loadRules();
  const rule = readRuleId(typed, rules, storedRuleIds(db));
  const rows = correctionsOfRule(db, { ...readFilter(db, flags), rule });
  const proposals = countProposals(rows);
  const isForAPerson = onTerminal() && !flags.json;
  if (isForAPerson && rows.length) {
    const listed = proposals.map(({ proposed, hits }) => `${plain(proposed)} (${hits})`).join(", ");
    printOneScreen(rule, [headingOf(rule, rules), ...(listed ? [`Proposed ids: ${listed}`] : [])], rows);
    return;
  }
  if (isForAPerson) say(`${headingOf(rule, rules)}\n`);
  printRows(db, flags, [TIME, PROJECT, ...SENTENCES, EXPLANATION, ID], rows);
  if (flags.json || !proposals.length) return;
  print();
  printTable([{ name: "proposed" }, HITS], proposals);
}

const headingOf = (rule: string, rules: Rules): string =>
  [paint("bold", plain(rule)), plain(describeRule(rule, rules))].filter(Boolean).join(": ");

const mostFirst = (rows: Row[], keyOf: (row: Row) => unknown): Row[][] =>
  [...Map.groupBy(rows, keyOf).values()].sort((a, b) => b.length - a.length);

function countProposals(rows: Row[]): Row[] {
  const withProposal = rows.filter(({ proposed }) => proposed);
  const groups = mostFirst(withProposal, ({ proposed }) => proposed).slice(0, MOST_PROPOSALS);
  return groups.map((same) => ({ proposed: same[0]?.proposed, hits: same.length }));
}

/** Groups repeats, and stops before the heading would scroll away. */
function printOneScreen(rule: string, heading: string[], rows: Row[]): void {
  const footer = (left: number): string[] =>
    layOut(`${left} more. To see all: eng-stats rule ${shellWord(rule)} | less`);
  const lines = [...heading.flatMap((line) => layOut(line)), ""];
  // The shell's own prompt takes lines too, above and below.
  const room = terminalHeight() - footer(rows.length).length - 3;
  let left = rows.length;
  for (const same of mostFirst(rows, (row) => mistakeOf(row as Row & Pair))) {
    const { wrong, correct, explanation, id, ts } = same[0] as Row;
    const details = [plain(explanation), `(id ${id}, ${plain(ts).slice(0, 10)})`].filter(Boolean).join(" ");
    const lead = `${same.length}×`.padStart(4).padEnd(5);
    const block = [...layOut(showFix(wrong, correct), lead), ...layOut(paint("dim", details), " ".repeat(lead.length))];
    if (lines.length + block.length > room) break;
    lines.push(...block);
    left -= same.length;
  }
  print([...lines, ...(left ? footer(left) : [])].join("\n"));
}
