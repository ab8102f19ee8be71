// The weeks on the home screen, and what is still there after a break.
import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

/** Midnight of the Monday that many weeks ago. */
function monday(weeksAgo) {
  const date = new Date();
  date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7) - 7 * weeksAgo);
  return new Date(date.setUTCHours(0, 0, 0, 0));
}
const dayOf = (date) => date.toISOString().slice(0, 10);

/** Each week is `[mistakes, words]` or null. The last one is `endsAgo` weeks ago. */
async function lived(weeks, endsAgo = 1) {
  const box = sandbox();
  const chat = box.session();
  for (const [n, week] of weeks.entries()) {
    const at = monday(endsAgo + weeks.length - 1 - n);
    const [mistakes, words] = week ?? [0, 0];
    const notes = Array.from({ length: mistakes }, (_, k) => ({
      wrong: `slip ${k}`,
      rule_id: "used-to",
    }));
    for (let left = words; left > 0; left -= 50) {
      const reply = left === words && mistakes ? withNotes(...notes) : "Done.";
      chat.turn(reply, { prompt: "the ".repeat(Math.min(50, left)), at });
    }
  }
  await box.cli(["backfill"]);
  return box;
}
const rowOf = (screen, name) => new RegExp(`${name} +(.*)`).exec(screen)?.[1];

test.each([
  [[[4, 80]], 0, "4 mistakes in 80 words this week.", undefined],
  [
    [
      [4, 200],
      [1, 250],
    ],
    0,
    "0.40 per 100 words this week; last week 2.00.",
    undefined,
  ],
  [
    [
      [7, 200],
      [3, 200],
    ],
    1,
    "█▄  1.50 per 100 words last week.",
    "7 3",
  ],
  [
    [[7, 200], [5, 199], null, [14, 800], [0, 200], [1, 10]],
    0,
    "█··▅▁  1 mistake in 10 words this week; 0.00 per 100 words last week.",
    "7 · · 14 0",
  ],
  [
    [
      [1, 100],
      [2, 100],
    ],
    1,
    "2 mistakes in 100 words last week.",
    undefined,
  ],
  [
    [9, 8, 7, 6, 5, 4, 3, 2, 1, 0].map((count) => [count, 200]),
    1,
    "█▇▆▅▄▃▂▁  0.00 per 100 words last week.",
    "7 6 5 4 3 2 1 0",
  ],
])("the weeks %j, up to %d ago", async (weeks, endsAgo, mistakes, counts) => {
  const screen = await (await lived(weeks, endsAgo)).cli([]);
  expect([rowOf(screen, "Mistakes"), rowOf(screen, "Each week:")]).toEqual([mistakes, counts]);
  expect(screen).not.toMatch(/Progress|too early/);
});

test("after two months away, the weeks have their date, and the focus and its lesson are there", async () => {
  const box = await lived([[6, 200], null, [3, 200]], 9);
  const last = dayOf(monday(9));
  const screen = await box.cli([]);
  expect(rowOf(screen, "Mistakes")).toBe(`█·▅  1.50 per 100 words in the week of ${last}.`);
  expect(screen).toContain(`Each week, up to that of ${last}: 6 · 3`);
  expect(await box.json(["status"])).toMatchObject({
    focus: ["used-to"],
    beaten: [],
    weekly: [
      { week: dayOf(monday(11)), words: 200, errors: 6, focus: { "used-to": 6 } },
      { week: dayOf(monday(10)), words: 0, errors: 0, focus: { "used-to": 0 } },
      { week: last, words: 200, errors: 3, focus: { "used-to": 3 } },
    ],
  });
  expect([(await box.json(["explain"])).rule_id, (await box.json(["progress"])).study]).toEqual([
    "used-to",
    [],
  ]);
});

test.each([
  [29, ["used-to", "to-vs-for"]],
  [30, ["to-vs-for"]],
])(
  "with %d later days that have a mistake, however far apart, the focus is %j",
  async (days, focus) => {
    const box = sandbox();
    await box.say("Done.");
    const sql =
      "insert into notes (ts, rule_id) select datetime('now', -value || ' days'), ? from json_each(?)";
    box.sql(sql, "used-to", JSON.stringify(Array(99).fill(400)));
    box.sql(
      sql,
      "to-vs-for",
      JSON.stringify(Array.from({ length: 2 * days }, (_, n) => 9 * (n >> 1))),
    );
    box.sql("insert into notes (ts, rule_id) values ('1 May', 'spelling')");
    expect((await box.json(["status"])).focus).toEqual(focus);
  },
);

test("a filter's dates narrow the focus of explain", async () => {
  const box = sandbox();
  await box.say(withNotes(...["a", "b"].map((wrong) => ({ wrong, rule_id: "used-to" }))), {
    at: monday(5),
  });
  await box.say(withNotes({ wrong: "c", rule_id: "to-vs-for" }), { at: monday(1) });
  const ruleOf = async (...filter) => (await box.json(["explain", ...filter])).rule_id;
  expect([await ruleOf(), await ruleOf("--since", "3w"), await ruleOf("--until", "9w")]).toEqual([
    "used-to",
    "to-vs-for",
    null,
  ]);
});
