// `rules` lists every rule, and `rule` shows the mistakes under one.
import {
  BUNDLED_RULES,
  loadRules,
  localRulesPath,
  PORTUGUESE_WORD,
  RULE_FORM,
  type Rules,
  rulesIn,
  rulesPath,
} from "../../../hooks/lib/english/rules.ts";
import { mistakeOf } from "../../../hooks/lib/store/identity.ts";
import { hitsByRule } from "../../../hooks/lib/store/today.ts";
import type { Fix, Pair } from "../../../hooks/lib/turn.ts";
import { type Arguments, readFilter, readRuleId } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { openHistory } from "../history.ts";
import { correctionsOfRule, storedRuleIds } from "../queries/reports.ts";
import { changedWords } from "../study/clues.ts";
import { describeRule } from "../study/lessons.ts";
import { EXPLANATION, HITS, ID, PROJECT, printTable, type Row, SENTENCES, TIME } from "../table.ts";
import { layOut, onTerminal, paint, plain, print, say, shellWord, terminalHeight, tilde, toJson } from "../terminal.ts";
import { printRows } from "./reports.ts";

interface RuleRow {
  rule_id: string;
  category: string | null;
  rule: string;
  hits: number;
  own: boolean;
}

export function runRules({ flags }: Arguments): void {
  using db = openHistory();
  const hits = hitsByRule(db, readFilter(db, flags));
  const own = ownRuleIds();
  const rules = loadRules();
  const byCategory = Map.groupBy(rules.values(), ({ category }) => category);
  const rows = [...byCategory.values()].flat().map(({ id, category, text }) => ({
    rule_id: id,
    category,
    rule: text,
    hits: hits.get(id) ?? 0,
    own: own.has(id),
  }));
  if (flags.json) print(toJson(rows));
  else printRules(rows, rules);
}

function printRules(rows: RuleRow[], rules: Rules): void {
  for (const [category, inCategory] of Map.groupBy(rows, ({ category }) => category)) {
    print(paint("bold", plain(category ?? "other")));
    for (const { rule_id, hits, own } of inCategory) {
      say(
        `${plain(rule_id)}${own ? " (yours)" : ""}: ${paint("dim", plain(describeRule(rule_id, rules)))}`,
        `${String(hits).padStart(5)}  `,
      );
    }
    print();
  }
  say(`To add a rule or reword one, write a line like this in ${plain(tilde(localRulesPath()))}:`);
  say(RULE_FORM, "  ");
}

/** The rules that the user added or reworded. */
function ownRuleIds(): Set<string> {
  const idsIn = (path: string): Set<string> => new Set(rulesIn(path).map(({ id }) => id));
  return idsIn(rulesPath()).difference(idsIn(BUNDLED_RULES)).union(idsIn(localRulesPath()));
}

const MOST_PROPOSALS = 10;
const WORD_LISTS = [PORTUGUESE_WORD, "false-friend"];

export function runRule({ args: [typed = ""], flags }: Arguments): void {
  using db = openHistory();
  const rules = loadRules();
  const rule = readRuleId(typed, rules, storedRuleIds(db));
  const rows = correctionsOfRule(db, { ...readFilter(db, flags), rule });
  const proposals = countProposals(rows);
  const isForAPerson = onTerminal() && !flags.json;
  if (isForAPerson && rows.length) {
    const listed = proposals.map(({ proposed, hits }) => `${plain(proposed)} (${hits})`).join(", ");
    if (WORD_LISTS.includes(rule)) printWords(headingOf(rule, rules), rows);
    else printOneScreen(rule, [headingOf(rule, rules), ...(listed ? [`Proposed ids: ${listed}`] : [])], rows);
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

const mostFirst = <Item>(rows: Item[], keyOf: (row: Item) => unknown): Item[][] =>
  [...Map.groupBy(rows, keyOf).values()].sort((a, b) => b.length - a.length);

function countProposals(rows: Row[]): Row[] {
  const withProposal = rows.filter(({ proposed }) => proposed);
  const groups = mostFirst(withProposal, ({ proposed }) => proposed).slice(0, MOST_PROPOSALS);
  return groups.map((same) => ({ proposed: same[0]?.proposed, hits: same.length }));
}

const timesLead = ({ length }: Row[]): string => `${length}×`.padStart(4).padEnd(5);

/** Every word once, with its latest sentence. */
function printWords(heading: string, rows: Row[]): void {
  const uses = rows.flatMap((row) =>
    changedWords({ wrong: plain(row.wrong), correct: plain(row.correct) }).map((word) => ({ ...row, word })),
  );
  say(`${heading}\n`);
  for (const same of mostFirst(uses, ({ word }) => word.wrong)) {
    const [{ word, wrong, id }] = same as [Row & { word: Fix }];
    const fixes = [...new Set(same.map(({ word }) => word.correct))].join(", ");
    say(`${paint("red", word.wrong)} → ${paint("green", fixes)}`, timesLead(same));
    say(paint("dim", `${plain(wrong)} (id ${id})`), " ".repeat(timesLead(same).length));
  }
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
    const lead = timesLead(same);
    const block = [...layOut(showFix(wrong, correct), lead), ...layOut(paint("dim", details), " ".repeat(lead.length))];
    if (lines.length + block.length > room) break;
    lines.push(...block);
    left -= same.length;
  }
  print([...lines, ...(left ? footer(left) : [])].join("\n"));
}
