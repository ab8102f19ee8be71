// `rules` lists every rule, and `rule` shows the mistakes under one.
import {
  loadRules,
  localRulesPath,
  ownRuleIds,
  PORTUGUESE_WORD,
  RULE_FORM,
} from "#lib/english/rules.ts";
import { cardKey } from "#lib/store/identity.ts";
import { hitsByRule } from "#lib/store/today.ts";
import type { Fix, Pair } from "#lib/turn.ts";
import { type Arguments, readFilter, readRuleId } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { openHistory } from "../history.ts";
import { correctionsOfRule, storedRuleIds } from "../queries/reports.ts";
import { changedWord } from "../study/clues.ts";
import { describeRule } from "../study/lessons.ts";
import { EXPLANATION, HITS, ID, PROJECT, printTable, type Row, SENTENCES, TIME } from "../table.ts";
import {
  layOut,
  onTerminal,
  paint,
  plain,
  print,
  say,
  shellWord,
  terminalHeight,
  tilde,
  toJson,
} from "../terminal.ts";
import { printRows } from "./reports.ts";

export function runRules({ flags }: Arguments): void {
  using db = openHistory();
  const rules = loadRules();
  const own = ownRuleIds();
  const counts = hitsByRule(db, readFilter(db, flags));
  const rows = [...rules.values()].map(({ id, category, text }) => {
    return { rule_id: id, category, rule: text, hits: counts.get(id) ?? 0, own: own.has(id) };
  });
  const byCategory = Map.groupBy(rows, ({ category }) => category);
  if (flags.json) {
    print(toJson([...byCategory.values()].flat()));
    return;
  }
  for (const [category, inCategory] of byCategory) {
    print(paint("bold", plain(category ?? "other")));
    for (const { rule_id, hits, own } of inCategory) {
      const about = paint("dim", plain(describeRule(rule_id, rules)));
      say(`${plain(rule_id)}${own ? " (yours)" : ""}: ${about}`, `${String(hits).padStart(5)}  `);
    }
    print();
  }
  say(`To add a rule or reword one, write a line like this in ${plain(tilde(localRulesPath()))}:`);
  say(RULE_FORM, "  ");
}

const MOST_PROPOSALS = 10;
const WORD_LISTS = [PORTUGUESE_WORD, "false-friend"];

export function runRule({ args: [typed = ""], flags }: Arguments): void {
  using db = openHistory();
  const rules = loadRules();
  const rule = readRuleId(typed, rules, storedRuleIds(db));
  const rows = correctionsOfRule(db, { ...readFilter(db, flags), rule });
  const proposals = countProposals(rows);
  const heading = [paint("bold", plain(rule)), plain(describeRule(rule, rules))]
    .filter(Boolean)
    .join(": ");
  const isForAPerson = onTerminal() && !flags.json;
  if (isForAPerson && rows.length) {
    const listed = proposals.map(({ proposed, hits }) => `${plain(proposed)} (${hits})`).join(", ");
    if (WORD_LISTS.includes(rule)) printWords(heading, rows);
    else printOneScreen(rule, listed ? [heading, `Proposed ids: ${listed}`] : [heading], rows);
    return;
  }
  if (isForAPerson) say(`${heading}\n`);
  printRows(db, flags, [TIME, PROJECT, ...SENTENCES, EXPLANATION, ID], rows);
  if (flags.json || !proposals.length) return;
  print();
  printTable([{ name: "proposed" }, HITS], proposals);
}

const mostFirst = <Item>(rows: Item[], keyOf: (row: Item) => unknown): Item[][] =>
  [...Map.groupBy(rows, keyOf).values()].sort((a, b) => b.length - a.length);

function countProposals(rows: Row[]): Row[] {
  const ids = rows.flatMap(({ proposed }) => proposed || []);
  const groups = mostFirst(ids, String).slice(0, MOST_PROPOSALS);
  return groups.map((same) => ({ proposed: same[0], hits: same.length }));
}

/** A line with its count, and the details under it. */
function entry(times: number, text: string, details: string): string[] {
  const lead = `${times}×`.padStart(4).padEnd(5);
  return [...layOut(text, lead), ...layOut(paint("dim", details), " ".repeat(lead.length))];
}

/** Every word once, with its latest sentence. A fix of several changes is shown whole. */
function printWords(heading: string, rows: Row[]): void {
  const uses = rows.map((row) => {
    const fix = { wrong: plain(row.wrong), correct: plain(row.correct) };
    const word = changedWord(fix);
    const source = word && word.wrong !== fix.wrong ? `${fix.wrong} ` : "";
    return { ...(word ?? fix), details: `${source}(id ${row.id})` };
  });
  say(`${heading}\n`);
  for (const same of mostFirst(uses, ({ wrong }) => wrong)) {
    const [{ wrong, details }] = same as [Fix & { details: string }];
    const fixes = [...new Set(same.map(({ correct }) => correct))].join(", ");
    print(entry(same.length, showFix(wrong, fixes), details).join("\n"));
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
  for (const same of mostFirst(rows, (row) => cardKey(row as Row & Pair))) {
    const { wrong, correct, explanation, id, ts } = same[0] as Row;
    const details = `${plain(explanation)} (id ${id}, ${plain(ts).slice(0, 10)})`.trim();
    const block = entry(same.length, showFix(wrong, correct), details);
    if (lines.length + block.length > room) break;
    lines.push(...block);
    left -= same.length;
  }
  print([...lines, ...(left ? footer(left) : [])].join("\n"));
}
