// These values are in users' databases, exports and Anki decks. If one changes, corrections double
// or come back.
import { expect, test } from "bun:test";
import * as keys from "#lib/store/identity.ts";

const KEYS = { ...keys };
const pair = { wrong: " it  depend of aça\u0303o ", correct: "it depends on ação" };
// One side has each kind of secret that is masked. The other has the kinds that a new pattern would
// most likely add.
const secrets = {
  wrong: `use ghp_${"a".repeat(20)} and https://me:pw@host in Bearer abc1234567890abcdef with token=abcdef1`,
  correct:
    "key-1234567890 pwd=abcdef1 Basic YWJjZGVmZ2hpamts 0123456789abcdef0123456789abcdef me@example.com",
};
const shellRow = { ...pair, ts: "2026-01-01 00:00:00", session_id: "session" };

test.each([
  ["turnKey", ["turn", pair], "76e18208b48cc0cd3f92eeccf73f7881"],
  ["turnKey", ["turn", secrets], "48452518eb602f1f73a51b0d8a0e203d"],
  ["sessionKey", ["session", pair], "6893f228115ce8c242f3b743fd649570"],
  ["shellKey", [shellRow, 1], "aafb7f0ae4480e779886dc5ea55b7728"],
  ["cardKey", [pair], "2881299ad2067c318d0593c61d767356"],
  ["lessonKey", ["I am agree."], "9e849e3bfa2e94710228b785fafa4e94"],
  ["quizKey", ["turn", "used-to"], "b95ca0f69d248b5dcde491f5f94103e3"],
  ["wholeTurnKey", ["turn"], "25b015ebedfdb4160a903f33b757b384"],
  ["madeUpTurnId", ["session", null, "Done."], "session@530311742916128935"],
])("%s keeps its value", (name, args, value) => {
  expect(KEYS[name](...args)).toBe(value);
});
