// Practice on the user's own mistakes. Each answer is one short write; no lock is held while waiting.
import type { Database } from "bun:sqlite";
import { createInterface } from "node:readline";
import { isRight } from "./answer.ts";
import { type Call, positiveInteger } from "./call.ts";
import { type Card, inDrillOrder, loadCards, saveAnswer, waitDays } from "./cards.ts";
import { markChanges } from "./diff.ts";
import { erase } from "./erase.ts";
import { filterOf, NO_DATA_YET, openHistoryIfAny } from "./history.ts";
import { type Color, inColor, onTerminal, paint, plain, plural, print, say } from "./output.ts";
import { knownRuleId, ruleText } from "./rule-ids.ts";
import { localDay } from "./time.ts";

type Ask = (prompt: string) => Promise<string>;
type Outcome = "right" | "missed" | "skipped" | "forgotten" | "quit";

export async function drill({ args: [n = "10"], flags }: Call): Promise<void> {
  const limit = positiveInteger(n, "N");
  using db = await openHistoryIfAny();
  const rule = flags.rule && knownRuleId(flags.rule, db);
  const all = db ? loadCards(db, filterOf({})).filter(({ rule_id }) => !rule || rule_id === rule) : [];
  if (!db || !all.length) return say(rule ? `No corrections under ${plain(rule)}.` : NO_DATA_YET);
  const cards = inDrillOrder(all).slice(0, limit);
  const nextDue = all.reduce((soonest, { due = Infinity }) => Math.min(soonest, due), Infinity);
  if (!cards.length) return say(`Nothing is due. The next card returns on ${localDay(new Date(nextDue))}.`);

  say(paint("dim", "Type the corrected text, or /skip, /forget (erase this card) or /quit."));
  const outcomes: Outcome[] = [];
  using input = openInput();
  for (const [at, card] of cards.entries()) {
    print();
    say(paint("bold", plain(card.wrong)), `${at + 1}/${cards.length}  `);
    const [outcome, quits] = await practise(db, card, input.ask);
    outcomes.push(outcome);
    if (quits) break;
  }
  const counts = Map.groupBy(
    outcomes.filter((outcome) => outcome !== "quit"),
    (outcome) => outcome,
  );
  print(`\n${[...counts].map(([outcome, { length }]) => `${length} ${outcome}`).join(", ") || "Nothing answered"}.`);
}

async function practise(db: Database, card: Card, ask: Ask): Promise<[Outcome, quits?: boolean]> {
  const forget = (): [Outcome] => {
    erase(db, card.ids);
    say("Forgotten.");
    return ["forgotten"];
  };
  const hit = (): [Outcome] => {
    say(`${paint("green", "Right.")} It returns in ${plural(waitDays(saveAnswer(db, card, true)), "day")}.`);
    return ["right"];
  };

  let answer = await ask("> ");
  while (/^\/\w+$/.test(answer) && !["/skip", "/forget", "/quit", card.correct].includes(answer)) {
    say("The commands are /skip, /forget and /quit.");
    answer = await ask("> ");
  }
  if (answer === "/quit") return ["quit", true];
  if (answer === "/skip") return ["skipped"];
  if (answer === "/forget") return forget();

  showAnswer(card);
  if (isRight(answer, card.wrong, card.correct)) return hit();
  saveAnswer(db, card, false);
  const reply = (
    await ask(`${paint("red", "Missed.")} Enter goes on, y if yours is right too, /forget: `)
  ).toLowerCase();
  if (reply === "y" || reply === "yes") return hit();
  return reply === "/forget" ? forget() : ["missed", reply === "/quit"];
}

function showAnswer({ wrong, correct, explanation, rule_id }: Card): void {
  const mark = (color: Color, word: string): string => (inColor ? paint(color, word) : `[${word}]`);
  const [before, after] = markChanges(wrong, correct, mark);
  say(before, "  - ");
  say(after, "  + ");
  const why = [rule_id, explanation || ruleText(rule_id ?? "")].filter(Boolean).join(": ");
  if (why) say(paint("dim", plain(why)), "    ");
}

/** Ctrl-C and the end of input both read as /quit. */
function openInput(): Disposable & { ask: Ask } {
  const terminal = onTerminal && process.stdin.isTTY === true;
  const reader = createInterface({
    input: process.stdin,
    output: terminal ? process.stdout : undefined,
    terminal,
    historySize: 0,
  });
  const lines = reader[Symbol.asyncIterator]();
  let isOpen = true;
  reader
    .on("SIGINT", () => reader.close())
    .on("close", () => {
      isOpen = false;
    });
  const ask: Ask = async (prompt) => {
    if (!terminal) print(prompt.trimEnd());
    else if (isOpen) {
      reader.setPrompt(prompt);
      reader.prompt();
    }
    return (await lines.next()).value?.trim() ?? "/quit";
  };
  return { ask, [Symbol.dispose]: () => reader.close() };
}
