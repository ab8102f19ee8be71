// Reads bin/lessons/<rule_id>.md: the lesson, then "## Practice" and lines of "- wrong → answer | answer".
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../hooks/lib/paths.ts";

export interface Lesson {
  text: string;
  practice: { wrong: string; answers: string[] }[];
}

const FOLDER = join(PACKAGE_ROOT, "bin/lessons");

export function readLesson(rule: string): Lesson | undefined {
  // A stored id can be any text, so it never becomes a path by itself.
  const file = readdirSync(FOLDER).find((name) => name === `${rule}.md`);
  if (!file) return undefined;
  const [text = "", list = ""] = readFileSync(join(FOLDER, file), "utf8").split("## Practice");
  const lines = [...list.matchAll(/^- (.+) → (.+)/gm)];
  return {
    text: text.trim(),
    practice: lines.map(([, wrong = "", answers = ""]) => ({ wrong, answers: answers.split(" | ") })),
  };
}
