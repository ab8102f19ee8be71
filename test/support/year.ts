// A seeded learner who writes on every workday of a year, and looks at the old habits each day.
import { setSystemTime } from "bun:test";
import { loadRules } from "#lib/english/rules.ts";
import { openIfPresent } from "#lib/store/database.ts";
import { focusRules } from "#lib/store/today.ts";
import { timestamp } from "#lib/time.ts";
import { goneHabits } from "../../bin/cli/study/counting.ts";
import { poisson, seededRandom } from "./random.ts";

const rules = loadRules();
const IDS = [...rules.keys()].slice(0, 30);
export const WORKDAYS = [...Array(361).keys()].filter((day) => day % 7 < 5);
export const dateOf = (day, hour = 12) => new Date(2026, 0, 5 + day, hour);

/** Earlier rules are broken more often. */
export const anyRule = (random) => IDS[Math.floor(random() ** 2.5 * IDS.length)];

/**
 * A new model comes about four times a year, and notes up to 30% more or less than the one before.
 * Each month's projects move the rate by up to 20% more.
 */
function writeAYear(random, { mistakesADay }) {
  const swing = (most) => (1 + most) ** (2 * random() - 1);
  const months = Array.from({ length: 12 }, () => swing(0.2));
  let marker = 1;
  return WORKDAYS.map((day) => {
    if (random() < 4 / WORKDAYS.length) marker *= swing(0.3);
    const [effort, form] = [0.2 + 1.6 * random(), 0.5 + random()];
    const mean = mistakesADay * effort * form * marker * months[dateOf(day).getMonth()];
    return { day, ts: timestamp(+dateOf(day)), errors: poisson(random, mean) };
  });
}

/**
 * Every rule that was ever listed as not seen. The learner's worst rule stops for good on the day
 * `stopsOn`.
 */
export function habitsInAYear(seed, { stopsOn = Infinity, ...learner }) {
  const random = seededRandom(seed);
  using db = openIfPresent();
  const listed = writeAYear(random, learner).flatMap(({ day, ts, errors }) => {
    const broken = Array.from({ length: errors }, () => anyRule(random)).filter(
      (id) => id !== IDS[0] || day < stopsOn,
    );
    for (const id of broken) db.query("insert into notes (ts, rule_id) values (?, ?)").run(ts, id);
    setSystemTime(dateOf(day, 17));
    return goneHabits(db, rules, focusRules(db, rules)).map(({ rule }) =>
      rule === IDS[0] && day >= stopsOn ? "the real one" : rule,
    );
  });
  setSystemTime();
  return new Set(listed);
}
