// Practice on the user's own mistakes, and on new sentences under the same rules.
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { answeredToday, DAILY_QUESTIONS } from "../../../hooks/lib/store/today.ts";
import { localDay, parseStored } from "../../../hooks/lib/time.ts";
import { type Arguments, isFiltered, positiveInteger, readFilter } from "../arguments.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { openPrompt } from "../prompt.ts";
import { hasCorrections } from "../queries/reports.ts";
import { type Card, loadCards } from "../study/cards.ts";
import { readLesson } from "../study/lessons.ts";
import { describeToday, planDrill, type Question, questionsLeft } from "../study/plan.ts";
import { DRILL_KEYS, type Outcome, practise } from "../study/practise.ts";
import { paint, plain, print, say } from "../terminal.ts";

const TRY_THE_QUIZ = "To practise writing, type /english in Claude Code.";

async function runDrill({ args: [n], flags }: Arguments): Promise<void> {
  const given = n === undefined ? undefined : positiveInteger(n, "N");
  // A lesson can be practised with no history yet, and those answers need a file.
  using db = openHistory({ create: flags.rule !== undefined });
  const filter = readFilter(db, flags);
  const left = isFiltered(filter) ? 0 : DAILY_QUESTIONS - answeredToday(db);
  const cards = loadCards(db, filter);
  const questions = planDrill(db, cards, given ?? (left > 0 ? left : DAILY_QUESTIONS), filter.rule);
  if (!questions.length) return say(whyEmpty(db, filter, cards));

  say(paint("dim", "Fix each sentence. Type all of it, or the changed words and one next to them."));
  say(paint("dim", "Some sentences are already right. For those, type ok."));
  say(paint("dim", `You can also type ${DRILL_KEYS}.`));
  printSummary(await askAll(db, questions));
  say(describeToday(db, questionsLeft(db)));
  say(TRY_THE_QUIZ);
}

/** Returns how each question went the first time. A missed one comes back once, at the end. */
async function askAll(db: Database, questions: Question[]): Promise<Map<Question, Outcome>> {
  using input = openPrompt();
  const outcomes = new Map<Question, Outcome>();
  const queue = [...questions];
  for (const [at, question] of queue.entries()) {
    const again = at >= questions.length;
    print();
    say(paint("bold", plain(question.wrong)), again ? "Again  " : `${at + 1}/${questions.length}  `);
    const outcome = await practise(db, input, question, again);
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
    ([outcome, { length }]) => `${length} ${outcome === "hinted" ? "with help" : outcome}`,
  );
  print(`\n${counts.join(", ") || "Nothing answered"}.`);
  const rulesIn = (outcome: Outcome): Set<string> => new Set(groups.get(outcome)?.flatMap(([{ rule }]) => rule || []));
  const missed = rulesIn("missed");
  const learned = [...rulesIn("right").difference(missed)];
  if (learned.length) say(`Going well: ${plain(learned.join(", "))}.`);
  const toRead = [...missed].find(readLesson);
  if (toRead) say(`Read the lesson: eng-stats explain ${toRead}`);
}

function whyEmpty(db: Database, filter: Filter, cards: Card[]): string {
  const [soonest] = cards.flatMap(({ due }) => due ?? []).sort();
  if (soonest) return `Nothing is due. The next card returns on ${localDay(parseStored(soonest))}. ${TRY_THE_QUIZ}`;
  if (readLesson(filter.rule ?? "")) return `You did all the sentences of this lesson not long ago. ${TRY_THE_QUIZ}`;
  return hasCorrections(db) && isFiltered(filter) ? "No mistakes match." : NO_DATA_YET;
}

export default { drill: runDrill };
