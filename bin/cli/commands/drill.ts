// Practice on the user's own mistakes, and on new sentences under the same rules.
import { howToDrill } from "#lib/claude/client.ts";
import { causeOf, log } from "#lib/files.ts";
import { isBackupStale, renewBackup } from "#lib/store/backup.ts";
import { type Filter, isFiltered } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { DAILY_QUESTIONS, firstTriesLeft } from "#lib/store/today.ts";
import { type Arguments, positiveInteger, readFilter, UsageError } from "../arguments.ts";
import { openHistory } from "../history.ts";
import { isInteractive, openPrompt, type Prompt } from "../prompt.ts";
import { sentenceOf } from "../study/feedback.ts";
import { readLesson } from "../study/lessons.ts";
import { nextLine } from "../study/line.ts";
import { planDrill } from "../study/plan.ts";
import { DRILL_KEYS, practise } from "../study/practise.ts";
import { loadQuestions, missesToRepeat, type Question } from "../study/questions.ts";
import { describeResults, describeToday, questionsLeft } from "../study/record.ts";
import { paint, print, say } from "../terminal.ts";

const TRY_THE_QUIZ = "To practise writing, type /english in Claude Code.";

export async function runDrill({ args: [typed], flags }: Arguments): Promise<void> {
  if (flags.line) {
    for (const line of nextLine(positiveInteger(flags.line, "--line"))) print(line);
    return;
  }
  const { size, rule = flags.rule } = readArgument(typed);
  if (flags.rule && rule !== flags.rule) throw new UsageError("drill takes only one rule");
  using db = openHistory({ create: true });
  const filter = readFilter(db, { ...flags, rule });
  const questions = planDrill(db, filter, size ?? usualSize(db, filter));
  if (questions.length || missesToRepeat(db, filter).length) await drill(db, filter, questions);
  else if (!loadQuestions(db, filter).length) say("No mistakes match.");
  else say(`You answered all of these not long ago. ${TRY_THE_QUIZ}`);
}

function readArgument(typed: string | undefined): { size?: number; rule?: string } {
  if (typed === undefined || /\p{L}/u.test(typed)) return { rule: typed };
  return { size: positiveInteger(typed, "the number of questions") };
}

async function drill(db: Database, filter: Filter, questions: Question[]): Promise<void> {
  say(paint("dim", "Fix each sentence. Type all of it, or only the part that changes."));
  say(paint("dim", "A sentence with no mark may be right already. If it is, type ok."));
  say(paint("dim", `You can also type ${DRILL_KEYS}.`));
  using prompt = openPrompt();
  const hasFinished = await askAll(db, prompt, questions, (at) => `${at + 1}/${questions.length}`);
  const misses = missesToRepeat(db, filter);
  if (hasFinished) await askAll(db, prompt, misses, () => "Again");
  if (!prompt.hasHeard() && !isInteractive()) {
    return say(`\nThe drill needs a terminal or a pane. ${howToDrill()}.`);
  }
  print();
  say(`${describeResults(db)} ${describeToday(questionsLeft(db))}.`);
  const toRead = misses.find(({ rule }) => readLesson(rule))?.rule;
  say(toRead ? `Read the lesson: eng-stats explain ${toRead}` : TRY_THE_QUIZ);
}

/** A conversation can stay open for days, and nothing else would bring lost answers back. */
function renewStaleBackup(db: Database): void {
  try {
    if (isBackupStale()) renewBackup(db);
  } catch (error) {
    log("error", causeOf(error));
  }
}

/** The rest of today's questions. Once the day's practice is done, as many more. */
function usualSize(db: Database, filter: Filter): number {
  return isFiltered(filter) || !questionsLeft(db) ? DAILY_QUESTIONS : firstTriesLeft(db);
}

/** Returns false if the user left. */
async function askAll(
  db: Database,
  prompt: Prompt,
  questions: Question[],
  labelOf: (at: number) => string,
): Promise<boolean> {
  for (const [at, question] of questions.entries()) {
    print();
    say(sentenceOf(question), `${labelOf(at)}  `);
    const ending = await practise(db, prompt, question);
    renewStaleBackup(db);
    if (ending === "quit") return false;
  }
  return true;
}
