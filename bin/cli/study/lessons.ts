// Reads bin/lessons/<rule_id>.md. docs/architecture.md has the format.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Rules } from "#lib/english/rules.ts";
import { normalizeId } from "#lib/english/rules-file.ts";
import { PACKAGE_ROOT } from "#lib/files.ts";

export interface Sentence {
  wrong: string;
  /** For a sentence that is already right, only the sentence itself. */
  corrects: string[];
  reason?: string;
}

interface Lesson {
  /** The rule's reason, in one line. */
  title: string;
  text: string;
  sentences: Sentence[];
}

const FOLDER = join(PACKAGE_ROOT, "bin/lessons");

export const lessonIds = (): string[] => readdirSync(FOLDER).map((name) => basename(name, ".md"));

export function readLesson(rule: string): Lesson | undefined {
  const path = join(FOLDER, `${rule}.md`);
  // A stored id can be any text, so only a plain one becomes a path.
  if (rule !== normalizeId(rule) || !existsSync(path)) return undefined;
  const [text = "", list = ""] = readFileSync(path, "utf8").split("## Practice");
  const sentences = [...list.matchAll(/^- (.+?)(?: → (.+))?$(?:\n {2}(.+))?/gm)].map(
    ([, wrong = "", answers = wrong, reason]) => ({
      wrong,
      corrects: answers.split(" | "),
      reason,
    }),
  );
  return { title: /^# (.*)/.exec(text)?.[1] ?? "", text: text.trim(), sentences };
}

export const isAlreadyRight = ({ wrong, corrects }: Sentence): boolean => corrects.includes(wrong);

/** A rule's example from its line, and its reason from its lesson. */
export const describeRule = (id: string, rules: Rules): string =>
  [rules.get(id)?.text, readLesson(id)?.title].filter(Boolean).join(" — ");
