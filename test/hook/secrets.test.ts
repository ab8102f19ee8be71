import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { maskSecrets } from "#lib/secrets.ts";
import { possibleKeys } from "#lib/store/identity.ts";
import { sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

test.each([
  ["password: hunter2 not works", "password: [secret] not works"],
  ["my Senha: abc-def, is wrong", "my Senha: [secret], is wrong"],
  ['PASSWORD="two words" fail', 'PASSWORD="[secret]" fail'],
  ["DB_PASS=abcdef and senha = 'abcdef'", "DB_PASS=[secret] and senha = '[secret]'"],
  ['{"api-key": "abc123"}', '{"api-key": "[secret]"}'],
  ["token: `a&b&c1`", "token: `[secret]`"],
  ["?token=abcdef&page=2", "?token=[secret]&page=2"],
  ["the token: expired, and the senha: inválida."],
  ["the password: doesn't work"],
  ["senha=abcde or password: ab12!"],
  ["bypass=enabled and compass: 12345678"],
])("%p is masked as %p", (...[text, masked]) => {
  const expected = typeof masked === "string" ? masked : text;
  expect([maskSecrets(text), maskSecrets(expected)]).toEqual([expected, expected]);
});

const PASSWORD = { wrong: 'senha="Tr0ub4dor" not work', correct: 'senha="Tr0ub4dor" fails' };

test("a password is in no column, and in no waiting file", async () => {
  const box = sandbox();
  await box.say(withNotes(PASSWORD));
  expect(JSON.parse(box.notes()[0].raw).wrong).toBe('senha="[secret]" not work');
  box.sql("pragma user_version = 99");
  await box.say(withNotes(PASSWORD));
  const { out } = await box.run([
    "sh",
    "-c",
    "grep -rlE 'Tr0ub4dor|not work' ~/.claude/english-notes*",
  ]);
  expect(out).toContain("pending");
  expect((await box.run(["sh", "-c", "grep -rl Tr0ub4dor ~/.claude/english-notes*"])).out).toBe("");
});

test("a password that version 0.3 stored keeps its row and key, and one that it forgot stays forgotten", async () => {
  const box = sandbox();
  const chat = box.session();
  await box.say("Done.");
  const keyIn03 = (id) => possibleKeys({ id }, [PASSWORD])[0];
  const row = [keyIn03("stored"), PASSWORD.wrong, PASSWORD.correct];
  box.sql(
    "insert into notes (turn_id, key, wrong, correct, raw) values ('stored', ?, ?, ?, '{}')",
    ...row,
  );
  box.sql("insert into forgotten values (?)", keyIn03("forgotten"));
  for (const id of ["stored", "forgotten"]) chat.turn(withNotes(PASSWORD), { id });
  await box.hook(chat.end);
  expect(box.notes().map(({ key, wrong, correct }) => [key, wrong, correct])).toEqual([row]);
});

test("forget erases what a killed hook left half-written", async () => {
  const box = sandbox();
  await box.say(withNotes("zebra"));
  const folder = `.claude/english-notes.pending-${Bun.hash.crc32(box.db)}`;
  for (const name of ["1.json.123.draft", "2.json.bad"])
    box.write(`${folder}/${name}`, '{"wrong":"zebra');
  await box.cli(["forget", "1"]);
  expect(readdirSync(box.path(folder))).toEqual([]);
});
