import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { NO_FOLDERS } from "#lib/claude/folders.ts";
import { countEnglishWords } from "#lib/english/words.ts";
import { openGate } from "#lib/gate.ts";
import { openIfPresent } from "#lib/store/database.ts";
import { storeTurns } from "#lib/store/turns.ts";
import { diff } from "../../bin/cli/diff.ts";
import { extractCorrections } from "../support/notes.ts";
import { comment, correction, withNotes } from "../support/transcripts.ts";

const seeded = { seed: 1822, numRuns: 300 };
const MARKS = [
  "<!-- english-notes",
  "-->",
  "\n",
  "```",
  "`",
  '"',
  "\\",
  "{",
  "}",
  "[",
  "]",
  ",",
  ":",
  '"wrong"',
  '"correct"',
  "## English Notes",
  "- ",
  "*",
  " → ",
  "\ud83d",
];
const anyText = fc
  .array(fc.oneof(fc.constantFrom(...MARKS), fc.string({ unit: "binary", maxLength: 3 })), {
    maxLength: 40,
  })
  .map((parts) => parts.join(""));
const sentence = (first) => anyText.map((text) => `${first} ${text} end`.toWellFormed());

function store(db, turns) {
  const admit = openGate();
  const blank = {
    ts: "2026-01-01 00:00:00",
    session_id: "s",
    time: 0,
    folders: NO_FOLDERS,
    model: null,
    words: 1,
    coached: null,
  };
  return storeTurns(
    db,
    turns.map((turn) => admit({ ...blank, ...turn })),
    "live",
  );
}

test("the extractor and the word count never throw", () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(extractCorrections(text)).toBeArray();
      expect(countEnglishWords(text)).toBeGreaterThanOrEqual(0);
    }),
    { ...seeded, numRuns: 2000 },
  );
});

test("any correction survives the round trip", () => {
  const texts = fc.record({
    wrong: sentence("wrong"),
    correct: sentence("right"),
    explanation: sentence("why"),
  });
  fc.assert(
    fc.property(texts, fc.constantFrom(0, 2), (fields, indent) => {
      using db = openIfPresent();
      store(db, [
        { id: "t", replies: [comment(JSON.stringify([correction(fields)], null, indent))] },
      ]);
      expect(db.query("select wrong, correct, explanation from notes").all()).toEqual([
        { ...fields },
      ]);
    }),
    seeded,
  );
});

test("ingesting stores one row per turn and mistake, and twice changes nothing", () => {
  const turn = fc.record({
    id: fc.constantFrom("a", "b", "c"),
    wrongs: fc.array(fc.constantFrom("x", "y", "z")),
  });
  fc.assert(
    fc.property(fc.array(turn), (given) => {
      using db = openIfPresent();
      const turns = given.map(({ id, wrongs }) => ({ id, replies: [withNotes(...wrongs)] }));
      const dump = () =>
        ["notes", "turns"].map((table) => db.query(`select * from ${table}`).all());
      expect(store(db, turns)).toBe(
        new Set(given.flatMap(({ id, wrongs }) => wrongs.map((wrong) => id + wrong))).size,
      );
      const once = dump();
      expect(store(db, turns.toReversed())).toBe(0);
      expect(dump()).toEqual(once);
    }),
    seeded,
  );
});

test("a diff's edits turn the first list into the second", () => {
  const words = fc.array(fc.constantFrom("a", "b", "c"));
  fc.assert(
    fc.property(words, words, (before, after) => {
      const edited = diff(before, after).reduceRight(
        (list, { start, end, added }) => list.toSpliced(start, end - start, ...added),
        before,
      );
      expect(edited).toEqual(after);
    }),
    seeded,
  );
});
