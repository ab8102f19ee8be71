// A rule's lesson, with the user's own mistakes under it.
import { loadRules, NOVEL, type Rules } from "#lib/english/rules.ts";
import { EVERYTHING, type Filter } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { focusRules } from "#lib/store/today.ts";
import { type Arguments, readFilter, readIds, readRuleId, UsageError } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { openHistory } from "../history.ts";
import { correctionsWithIds, idsMatching } from "../queries/edits.ts";
import { storedRuleIds } from "../queries/reports.ts";
import { type Example, latestExamples } from "../study/examples.ts";
import { isAlreadyRight, readLesson } from "../study/lessons.ts";
import { paint, plain, print, say, shellWord, toJson } from "../terminal.ts";

const EXAMPLES = 3;

interface Explained {
  rule_id: string | null;
  rule: string | null;
  lesson: string | null;
  practice: { wrong: string; answers: string[] }[];
  already_right: string[];
  examples: Example[];
}

/** A rule to explain, and the correction to show first if the user named one. */
type Topic = { id: string; first?: number };

const NO_FOCUS = "No focus rule yet. Pick one from eng-stats rules, and name it after explain.";
const NOTHING: Explained = {
  rule_id: null,
  rule: null,
  lesson: null,
  practice: [],
  already_right: [],
  examples: [],
};

export function runExplain({ args: [typed], flags }: Arguments): void {
  if (typed !== undefined && flags.focus) {
    throw new UsageError("explain takes a rule or --focus, not both");
  }
  using db = openHistory();
  const filter = readFilter(db, flags);
  const rules = loadRules();
  const focus = (): Topic[] =>
    focusRules(db, rules, { ...filter, here: null }).map((id) => ({ id }));
  const topics =
    typed === undefined
      ? focus().slice(0, flags.focus ? undefined : 1)
      : [readTopic(db, rules, filter, typed)];
  const found = topics.map(({ id, first }): Explained => {
    const { text = null, sentences = [] } = readLesson(id) ?? {};
    const wrongOnes = sentences.filter((one) => !isAlreadyRight(one));
    const practice = wrongOnes.map(({ wrong, corrects }) => ({ wrong, answers: corrects }));
    const already_right = sentences.filter(isAlreadyRight).map(({ wrong }) => wrong);
    const examples = latestExamples(db, { ...filter, rule: id }, EXAMPLES, first);
    return {
      rule_id: id,
      rule: rules.get(id)?.text || null,
      lesson: text,
      practice,
      already_right,
      examples,
    };
  });

  if (flags.json) print(toJson(flags.focus ? found : (found[0] ?? NOTHING)));
  else if (found.length) found.forEach(printExplained);
  else say(NO_FOCUS);
}

function readTopic(db: Database, rules: Rules, { here }: Filter, typed: string): Topic {
  if (!/^\d+$/.test(typed)) return { id: readRuleId(typed, rules, storedRuleIds(db)) };
  const [correction] = correctionsWithIds(db, readIds([typed]));
  if (!correction) throw new Error(`no mistake has id ${typed}; eng-stats recent shows the ids`);
  const mayShow = !here || idsMatching(db, { ...EVERYTHING, here }).includes(correction.id);
  return { id: correction.rule_id || NOVEL, first: mayShow ? correction.id : undefined };
}

function printExplained({ rule_id, rule, lesson, examples }: Explained, at: number): void {
  if (at) print();
  if (lesson) printLesson(plain(rule_id), lesson);
  else {
    say(paint("bold", plain(rule_id)) + (rule ? `: ${plain(rule)}` : ""));
    say("This rule has no lesson.");
  }
  if (examples.length) print(`\n${paint("bold", "Your latest mistakes")}`);
  for (const { wrong, correct, explanation } of examples) {
    say(showFix(wrong, correct), "- ");
    if (explanation) say(paint("dim", plain(explanation)), "  ");
  }
  if (!lesson && !examples.length) return;
  print();
  say(`Practise it: eng-stats drill --rule ${shellWord(rule_id)}`);
}

function printLesson(id: string, lesson: string): void {
  for (const line of lesson.split("\n")) {
    const [, wrong, correct] = /^- (.+) → (.+)/.exec(line) ?? [];
    if (wrong) say(showFix(wrong, correct), "- ");
    else if (line.startsWith("# ")) say(paint("bold", `${id}: ${line.slice(2)}`));
    else if (line.startsWith("- ")) say(line.slice(2), "- ");
    else say(line);
  }
}
