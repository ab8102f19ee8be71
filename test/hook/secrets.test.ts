import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { firstMask } from "#lib/frozen-mask.ts";
import { maskCorrection, maskSecrets } from "#lib/secrets.ts";
import { cardKey } from "#lib/store/identity.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";
import { toLines, withNotes } from "../support/transcripts.ts";

test.each([
  ["password: hunter2 not works", "password: [secret] not works"],
  ["my Senha: abc_2026, is wrong", "my Senha: [secret], is wrong"],
  ["use Kx7mq2!9 for login", "use [secret] for login"],
  ["login with Kx7mq2 or Kx7mq2!9z", "login with [secret] or [secret]"],
  ["my pass is 19870423, or Minha$enha", "my pass is [secret], or [secret]"],
  ["postgres://app:K7/mq@9z@db.local/main fail", "postgres://app:[secret]@db.local/main fail"],
  ["REDIS_PASSWORD=pudim in the compose", "REDIS_PASSWORD=[secret] in the compose"],
  ["I renamed Kx7mq2 to hunter22"],
  ["open http://localhost:5173/@vite/client"],
  ["API_KEY=your_key_here and token=**** in postgres://app:<password>@db"],
  ["the login needs passport@1.0.0, and the token ends at 1718035200"],
  ["my pass is abc12345", "my pass is [secret]"],
  ["STRIPE_KEY=pudim and sort_key=name", "STRIPE_KEY=[secret] and sort_key=name"],
  [`ghp_${"a".repeat(20)} or Kx7mq2 not work`, "[secret] or [secret] not work"],
  ["a senha Pipoca.1993 (or Kx7mq2), ok?", "a senha [secret] (or [secret]), ok?"],
  ["the token is in https://x.io/Kx7mq2Kx7mq2Kx7mq2", "the token is in https:[secret]"],
  ["try admin:Kx7mq2 and Bearer abcdefgh12345678xyz", "try admin:[secret] and Bearer [secret]"],
  ["the key has 12345 rows, 604000 tokens and token=null"],
  ["the key has 123456 rows", "the key has [secret] rows"],
  ["mysql with -p request the password"],
  ["the --token accept spaces?"],
  ["the password doesn´t work!thanks"],
  ["password=request.form and token=$TOKEN"],
  ["hash the password with argon2id or sha256 in src/auth2x/hash.ts"],
  ["the login of ana@example.com broke in 9f3c2ab after 10minutes"],
  ['PASSWORD="two words" fail', 'PASSWORD="[secret]" fail'],
  ["DB_PASS=abcdef and senha = 'abcdef'", "DB_PASS=[secret] and senha = '[secret]'"],
  ['{"api-key": "abc123"}', '{"api-key": "[secret]"}'],
  ["token: `a&b&c1`", "token: `[secret]`"],
  ["?token=abcdef&page=2", "?token=[secret]&page=2"],
  ["the token: expired, and the senha: inválida."],
  ["the password: doesn't work"],
  ["DB_PASSWORD=Kx7mq2&Zr9vT4 not work", "DB_PASSWORD=[secret] not work"],
  ["the password is Kx7mq2! but fails", "the password is [secret] but fails"],
  ["a senha do banco é Kx7mq2!", "a senha do banco é [secret]"],
  ["STRIPE_KEY=abc123def456 fail", "STRIPE_KEY=[secret] fail"],
  ["run with --password hunter22 now", "run with --password [secret] now"],
  ["mysql -u root -pKx7mq2 not work", "mysql -u root -p[secret] not work"],
  ["I pass -p hunter22 to mysql", "I pass -p [secret] to mysql"],
  ["with -p Kx7mq2! it not connect", "with -p [secret] it not connect"],
  ["I run it with\n-p Kx7mq2 and fail", "I run it with\n-p [secret] and fail"],
  ["-pKx7mq2 not work", "-p[secret] not work"],
  ["I use -p 3306:3306 for run mysql"],
  ["docker run -p 127.0.0.1:3306:3306 mysql"],
  ["mkdir -p src/v2/api for the login page"],
  ["add -p flag in the login command"],
  ["git log -p HEAD~3 and mkdir -p src/V2Api not works"],
  ["cargo test -p core2 fail"],
  ["the new password will be Kx7mq2", "the new password will be [secret]"],
  ["the cache key is user:123:profile"],
  ["make the tests pass: user.spec.ts"],
  ["the max token: 100000"],
  ["the password is expired since Monday"],
  ["add a --password option"],
  ["bypass=enabled and compass: 12345678"],
])("%p is masked as %p", (...[text, masked]) => {
  const expected = typeof masked === "string" ? masked : text;
  expect([maskSecrets(text), maskSecrets(expected)]).toEqual([expected, expected]);
});

test("one text of a correction can name the secret of another, and so can a field's name", () => {
  const masked = maskCorrection({ wrong: "Kx7mq2 not work", explanation: "a password" });
  const raw = maskCorrection({ raw: '{"password":"Kx7mq2"}' }).raw;
  expect([masked.wrong, raw]).toEqual(["[secret] not work", '{"password":"[secret]"}']);
});

test("a correction is kept when the mask makes its two sides equal", async () => {
  const box = sandbox();
  await box.say(withNotes({ wrong: "token=recieve", correct: "token=receive" }));
  expect(box.wrongs()).toEqual(["token=[secret]"]);
});

// They are model-written, and the mask was not tuned on them.
test("of 240 plain clauses at most 4 change, and of 120 secrets at most 16 stay", () => {
  const linesOf = (name) => readFileSync(`${ROOT}/test/mask/${name}`, "utf8").trim().split("\n");
  const changed = linesOf("plain.txt").filter((clause) => maskSecrets(clause) !== clause);
  const secrets = linesOf("secrets.tsv").map((line) => line.split("\t"));
  const kept = secrets.filter(([clause, secret]) => {
    const pieces = secret.match(/.{6}/g) ?? [secret];
    return pieces.some((piece) => maskSecrets(clause).includes(piece));
  });
  expect(changed.length).toBeLessThanOrEqual(4);
  expect(kept.length).toBeLessThanOrEqual(16);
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

/** The key that version 0.3 gave. */
function keyIn03(id, { wrong, correct }) {
  const parts = ["turn", id, firstMask(wrong), firstMask(correct)];
  return Bun.SHA256.hash(JSON.stringify(parts), "hex").slice(0, 32);
}

const filesWithPassword = async (box) =>
  (await box.run(["sh", "-c", "grep -rli 0ub4dor ~/.claude/english-notes*"])).out;

/** A database of format 4, with a password in each column that can hold one. */
function storeAsOldRelease(box) {
  box.write(box.db, readFileSync(`${ROOT}/test/fixtures/format-4.db`));
  const { wrong, correct } = PASSWORD;
  const row = [
    keyIn03("stored", PASSWORD),
    wrong,
    correct,
    "Tr0ub4dor is a name",
    JSON.stringify(PASSWORD),
  ];
  box.sql(
    "insert into notes (turn_id, key, wrong, correct, explanation, raw) values ('stored', ?, ?, ?, ?, ?)",
    ...row,
  );
  box.sql(
    "insert into answers values (?, '2026-01-01 00:00:00', 'right', 'Tr0ub4dor is bad', null)",
    cardKey(PASSWORD),
  );
  box.sql(
    "insert into answers values ('lesson', '2026-01-02 00:00:00', 'right', 'senha Tr0ub4dor', null)",
  );
  box.sql("insert into forgotten values (?)", keyIn03("forgotten", PASSWORD));
}

test("the migration masks an old password everywhere, doubles no row, and brings none back", async () => {
  const box = sandbox();
  storeAsOldRelease(box);
  box.write(`${box.db}-backup`, readFileSync(box.db));
  await box.cli(["top"]);
  expect(await filesWithPassword(box)).toBe("");
  const chat = box.session();
  for (const id of ["stored", "forgotten"]) chat.turn(withNotes(PASSWORD), { id });
  await box.hook(chat.end);
  const rows = box.notes().filter(({ wrong }) => wrong.startsWith("senha"));
  expect(rows).toMatchObject([
    { key: keyIn03("stored", PASSWORD), wrong: 'senha="[secret]" not work' },
  ]);
  expect(box.sql("select accepted from answers where card = ?", cardKey(rows[0]))).toEqual([
    { accepted: "[secret] is bad" },
  ]);
  expect(await filesWithPassword(box)).toBe("");
});

test("an import masks an old export's password, and joins the row with this machine's own", async () => {
  const box = sandbox();
  await box.say(withNotes(PASSWORD), { id: "stored" });
  const [header, ...records] = (await box.cli(["export"])).trim().split("\n").map(JSON.parse);
  const old = {
    ...records.at(-1),
    ...PASSWORD,
    key: keyIn03("stored", PASSWORD),
    raw: JSON.stringify(PASSWORD),
  };
  const answer = {
    type: "answer",
    card: cardKey({}),
    ts: old.ts,
    result: "right",
    accepted: "senha Tr0ub4dor",
  };
  const input = toLines([{ ...header, records: 2 }, answer, old]);
  await box.cli(["import", "-"], { input });
  expect([box.notes().length, await filesWithPassword(box)]).toEqual([1, ""]);
  await box.cli(["forget", String(box.notes()[0].id)]);
  await box.cli(["import", "-"], { input });
  await box.cli(["backfill"]);
  expect(box.notes()).toEqual([]);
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
