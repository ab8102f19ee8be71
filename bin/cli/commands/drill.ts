// Practice on the user's own mistakes, and on new sentences under the same rules.

import { howToDrill } from "#lib/claude/client.ts";
import { causeOf, log } from "#lib/files.ts";
import { isBackupStale, renewBackup } from "#lib/store/backup.ts";
import { type Filter, isFiltered } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { DAILY_QUESTIONS } from "#lib/store/today.ts";
import { type Arguments, positiveInteger, readFilter } from "../arguments.ts";
import { openHistory } from "../history.ts";
import { isInteractive, openPrompt, type Prompt } from "../prompt.ts";
import { cardCorrections } from "../queries/practice.ts";
import { sentenceOf } from "../study/feedback.ts";
import { readLesson } from "../study/lessons.ts";
import { planDrill, type Question } from "../study/plan.ts";
import { DRILL_KEYS, type Outcome, practise } from "../study/practise.ts";
import { describeToday, questionsLeft } from "../study/record.ts";
import { paint, print, say } from "../terminal.ts";

const TRY_THE_QUIZ = "To practise writing, type /english in Claude Code.";

export async function runDrill({ args: [n], flags }: Arguments): Promise<void> {
  const given = n === undefined ? undefined : positiveInteger(n, "N");
  using db = openHistory({ create: true });
  // A conversation can stay open for days, and nothing else would bring these answers back.
  if (isBackupStale()) renewQuietly(db);
  const filter = readFilter(db, flags);
  const left = isFiltered(filter) ? 0 : questionsLeft(db);
  const questions = planDrill(db, filter, given ?? (left || DAILY_QUESTIONS));
  if (!questions.length) return say(whyEmpty(db, filter));

  say(paint("dim", "Fix each sentence. Type all of it, or only the part that changes."));
  say(paint("dim", "A sentence with no mark may be right already. If it is, type ok."));
  say(paint("dim", `You can also type ${DRILL_KEYS}.`));
  using prompt = openPrompt();
  const outcomes = await askAll(db, prompt, questions);
  if (!prompt.hasHeard() && !isInteractive()) {
    return say(`\nThe drill needs a terminal or a pane. ${howToDrill()}.`);
  }
  printSummary(outcomes);
  say(`${describeToday(questionsLeft(db))}.`);
  say(TRY_THE_QUIZ);
}

function renewQuietly(db: Database): void {
  try {
    renewBackup(db);
  } catch (error) {
    log("error", causeOf(error));
  }
}

/** Returns how each question went the first time. A missed one comes back once, at the end. */
async function askAll(
  db: Database,
  prompt: Prompt,
  questions: Question[],
): Promise<Map<Question, Outcome>> {
  const outcomes = new Map<Question, Outcome>();
  const queue = [...questions];
  for (const [at, question] of queue.entries()) {
    const again = at >= questions.length;
    print();
    say(sentenceOf(question), again ? "Again  " : `${at + 1}/${questions.length}  `);
    const outcome = await practise(db, prompt, question, again);
    if (outcome === "quit") break;
    if (again) continue;
    outcomes.set(question, outcome);
    if (outcome === "missed") queue.push(question);
  }
  return outcomes;
}

function printSummary(outcomes: Map<Question, Outcome>): void {
  const groups = Map.groupBy(outcomes, ([, outcome]) => outcome);
  const counts = [...groups].map(
    ([outcome, { length }]) => `${length} ${outcome.replace("hinted", "with help")}`,
  );
  print(`\n${counts.join(", ") || "Nothing answered"}.`);
  const missed = (groups.get("missed") ?? []).map(([{ rule }]) => rule);
  const toRead = missed.find(readLesson);
  if (toRead) say(`Read the lesson: eng-stats explain ${toRead}`);
}

function whyEmpty(db: Database, filter: Filter): string {
  const hasAny = cardCorrections(db, filter, 1).length > 0 || readLesson(filter.rule ?? "");
  return hasAny ? `You answered all of these not long ago. ${TRY_THE_QUIZ}` : "No mistakes match.";
}
