// Practice on the user's own mistakes. Each answer is one short write; no lock is held while waiting.
import { loadRules } from "../../../hooks/lib/english/rules.ts";
import { type Card, inDrillOrder, nextBox, toCards, waitDays } from "../../../hooks/lib/learning/cards.ts";
import { isRight } from "../../../hooks/lib/learning/grading.ts";
import { cardNotes, saveBox } from "../../../hooks/lib/store/cards.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { EVERYTHING } from "../../../hooks/lib/store/filter.ts";
import { forget, wipeTraces } from "../../../hooks/lib/store/forget.ts";
import { storedRuleIds } from "../../../hooks/lib/store/reports.ts";
import { localDay } from "../../../hooks/lib/text/time.ts";
import { type Arguments, positiveInteger } from "../arguments/parse.ts";
import { readRuleId } from "../arguments/rule-id.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { markChanges } from "../terminal/changes.ts";
import { print, say } from "../terminal/output.ts";
import { isYes, openPrompt } from "../terminal/prompt.ts";
import { inColor, paint, plain, plural } from "../terminal/style.ts";

type Ask = (question: string) => Promise<string>;
type Outcome = "right" | "missed" | "skipped" | "forgotten";

export async function run({ args: [n = "10"], flags }: Arguments): Promise<void> {
  const limit = positiveInteger(n, "N");
  using db = openHistory();
  const rules = loadRules();
  const rule = flags.rule && readRuleId(flags.rule, rules, storedRuleIds(db));
  const all = toCards(cardNotes(db, EVERYTHING)).filter(({ rule_id }) => !rule || rule_id === rule);
  if (!all.length) return say(rule ? `No corrections under ${plain(rule)}.` : NO_DATA_YET);
  const cards = inDrillOrder(all).slice(0, limit);
  const nextDue = all.reduce((soonest, { due = Infinity }) => Math.min(soonest, due), Infinity);
  if (!cards.length) return say(`Nothing is due. The next card returns on ${localDay(new Date(nextDue))}.`);

  say(paint("dim", "Type the corrected text, or /skip, /forget (erase this card) or /quit."));
  using input = openPrompt();
  let hasQuit = false;
  const ask: Ask = async (question) => {
    const line = (await input.ask(question)) ?? "/quit";
    hasQuit = line === "/quit";
    return line;
  };
  const counts = new Map<Outcome, number>();
  for (const [at, card] of cards.entries()) {
    print();
    say(paint("bold", plain(card.wrong)), `${at + 1}/${cards.length}  `);
    const explanation = card.explanation || rules.get(card.rule_id ?? "")?.text || null;
    const outcome = await practise(db, { ...card, explanation }, ask);
    if (outcome) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (hasQuit) break;
  }
  print(`\n${[...counts].map(([outcome, count]) => `${count} ${outcome}`).join(", ") || "Nothing answered"}.`);
}

async function practise(db: Database, card: Card, ask: Ask): Promise<Outcome | undefined> {
  let answer = await ask("> ");
  while (/^\/\w+$/.test(answer) && !["/skip", "/forget", "/quit", card.correct].includes(answer)) {
    say("The commands are /skip, /forget and /quit.");
    answer = await ask("> ");
  }
  if (answer === "/quit") return undefined;
  if (answer === "/skip") return "skipped";
  if (answer === "/forget") return erase(db, card);

  showAnswer(card);
  if (isRight(answer, card.wrong, card.correct)) return promote(db, card);
  saveBox(db, card.ids, 0);
  const reply = await ask(`${paint("red", "Missed.")} Enter goes on, y if yours is right too, /forget: `);
  if (isYes(reply)) return promote(db, card);
  return reply.toLowerCase() === "/forget" ? erase(db, card) : "missed";
}

function erase(db: Database, { ids }: Card): Outcome {
  forget(db, ids);
  wipeTraces(db);
  say("Forgotten.");
  return "forgotten";
}

function promote(db: Database, { ids, box }: Card): Outcome {
  saveBox(db, ids, nextBox(box));
  say(`${paint("green", "Right.")} It returns in ${plural(waitDays(nextBox(box)), "day")}.`);
  return "right";
}

function showAnswer({ wrong, correct, explanation, rule_id }: Card): void {
  const [before, after] = markChanges(wrong, correct, inColor() ? paint : (_, word) => `[${word}]`);
  say(before, "  - ");
  say(after, "  + ");
  const why = [rule_id, explanation].filter(Boolean).join(": ");
  if (why) say(paint("dim", plain(why)), "    ");
}
