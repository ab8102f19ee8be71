// Practice on the user's own mistakes, and on new sentences under the same rules.
import { type Card, countWaiting, loadCards } from "../../../hooks/lib/learning/cards.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { hasCorrections } from "../../../hooks/lib/store/reports.ts";
import { localDay } from "../../../hooks/lib/text/time.ts";
import { isFiltered, readFilter } from "../arguments/filter.ts";
import { type Arguments, positiveInteger } from "../arguments/parse.ts";
import { planDrill, type Question } from "../drill/plan.ts";
import { DRILL_KEYS, type Outcome, practise } from "../drill/practise.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { readLesson } from "../lessons.ts";
import { print, say } from "../terminal/output.ts";
import { openPrompt } from "../terminal/prompt.ts";
import { paint, plain, plural } from "../terminal/style.ts";

export async function run({ args: [n = "10"], flags }: Arguments): Promise<void> {
  const size = positiveInteger(n, "N");
  // A lesson can be practised with no history yet, and those answers need a file.
  using db = openHistory({ create: flags.rule !== undefined });
  const filter = readFilter(db, flags);
  const cards = loadCards(db, filter);
  const questions = planDrill(db, cards, size, filter.rule);
  if (cards.length && !countWaiting(cards)) say(`Nothing is due. ${whatIsNext(cards)}`);
  if (!questions.length) {
    if (!cards.length) say(whyEmpty(db, filter));
    return;
  }

  say(paint("dim", "Fix each sentence. Type all of it, or the changed words and one next to them."));
  say(paint("dim", `You can also type ${DRILL_KEYS}.`));
  printSummary(await askAll(db, questions));
  const left = loadCards(db, filter);
  if (left.length) say(whatIsNext(left));
}

/** Returns how each question went the first time. A missed one comes back once, at the end. */
async function askAll(db: Database, questions: Question[]): Promise<Map<Question, Outcome>> {
  using input = openPrompt();
  const outcomes = new Map<Question, Outcome>();
  const queue = [...questions];
  for (const [at, question] of queue.entries()) {
    const { wrong, card } = question;
    const isFirstTry = at < questions.length;
    print();
    say(paint("bold", plain(wrong)), isFirstTry ? `${at + 1}/${questions.length}  ` : "Again  ");
    const outcome = await practise(db, input, question);
    if (outcome === "quit") break;
    if (isFirstTry) outcomes.set(question, outcome);
    if (isFirstTry && outcome === "missed") queue.push({ ...question, card: card && { ...card, box: 0 } });
  }
  return outcomes;
}

function printSummary(outcomes: Map<Question, Outcome>): void {
  const groups = Map.groupBy(outcomes, ([, outcome]) => outcome);
  const counts = [...groups].map(
    ([outcome, { length }]) => `${length} ${outcome === "hinted" ? "with a hint" : outcome}`,
  );
  print(`\n${counts.join(", ") || "Nothing answered"}.`);
  const rulesIn = (outcome: Outcome): Set<string> => new Set(groups.get(outcome)?.flatMap(([{ rule }]) => rule ?? []));
  const missed = rulesIn("missed");
  const learned = [...rulesIn("right").difference(missed)];
  if (learned.length) say(`Going well: ${plain(learned.join(", "))}.`);
  const toRead = [...missed].find(readLesson);
  if (toRead) say(`Read the lesson: eng-stats explain ${toRead}`);
}

function whatIsNext(cards: Card[]): string {
  const waiting = countWaiting(cards);
  if (waiting) return `Next: ${plural(waiting, "card")} still waiting.`;
  const soonest = cards.reduce((soonest, { due = Infinity }) => Math.min(soonest, due), Infinity);
  return `The next card returns on ${localDay(new Date(soonest))}.`;
}

function whyEmpty(db: Database, filter: Filter): string {
  if (filter.rule && readLesson(filter.rule)) {
    return "You did all the sentences of this lesson not long ago. For new ones, type /english in Claude Code.";
  }
  if (filter.rule) return `No corrections under ${plain(filter.rule)}.`;
  return hasCorrections(db) && isFiltered(filter) ? "No corrections match." : NO_DATA_YET;
}
