// Reads a file of rules. A rule is a line `- id: text` under `## category`. In the shell version's
// layout it is a heading `### id` with bullets, and one file may mix the two.

export interface Rule {
  id: string;
  category: string | null;
  /** The rest of its line: an example, and sometimes a few words more. */
  text: string;
}

interface FileLine {
  number: number;
  text: string;
  /** The two parts of `name: value`. They are empty in any other line. */
  name: string;
  value: string;
}

interface Section {
  /** The `##` heading that it is under. */
  chapter: string;
  /** Its own deeper heading, as written. */
  heading: string;
  lines: FileLine[];
}

const LIST_MARK = /^\s*(?:[-*+•]|\d+[.)])\s*(?=[^\s*-]|\*\*\w)/;
const NAMED = /^[`*]*([\p{L}\d][\p{L}\d_-]*)[`*]*(?:\s*:[`*]*|\s[-–—=]\s)\s*(.*)/u;
const EXAMPLE = /→|->|=>/;
const ID_HEADING = /^###\s*`?[a-z\d][\w-]*`?$/;
/** What the shell version lists under a rule's heading. The second kind is no prose. */
const FIELD = /^(?:name|note|category|pt-calque|examples?|wrong|correct|right|why|explanation)$/;
const DATA_FIELD = /^(?:category|pt-calque|wrong|correct|right)$/;
/** The shell version's two chapters are no categories. */
const NO_CATEGORY = ["", "rules", "categories"];

/** `Make_VS_Do`, `makeVsDo` and `make vs. do` are all `make-vs-do`. */
export function normalizeId(id: string): string {
  const spaced = id.replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase();
  return (spaced.match(/[a-z\d\u00c0-\u024f]+/g) ?? []).join("-");
}

/** `unread` has the numbers of the lines that look like rules but are not. */
export function parseRules(markdown: string): { rules: Rule[]; unread: number[] } {
  const rules: Rule[] = [];
  const unread: number[] = [];
  for (const section of toSections(markdown)) {
    const { chapter, heading, lines } = section;
    const isMixed = hasOtherLists(section);
    const listed = lines.filter(isMixed ? isSurelyRule : isRuleLine);
    const others = lines.filter((line) => !listed.includes(line));
    const isRule = ID_HEADING.test(heading) && (lines.some(isField) || !listed.length);
    const subheading = isRule ? "" : normalizeId(heading);
    const category = NO_CATEGORY.includes(chapter) ? subheading || null : chapter;

    if (isRule) rules.push(headingRule(heading, others, category));
    else unread.push(...others.filter((line) => isSuspect(line, isMixed)).map(numberOf));
    rules.push(...listed.map(({ name, value }) => ({ id: name, category, text: value })));
  }
  return { rules, unread };
}

function toSections(markdown: string): Section[] {
  let section: Section = { chapter: "", heading: "", lines: [] };
  const sections = [section];
  for (const [at, text] of markdown.split(/\r\n?|\n/).entries()) {
    if (text.trim().startsWith("#")) {
      section = sectionAfter(section, text.trim());
      sections.push(section);
    } else {
      const [, name = "", value = ""] = NAMED.exec(text.replace(LIST_MARK, "").trim()) ?? [];
      section.lines.push({ number: at + 1, text, name: normalizeId(name), value });
    }
  }
  return sections;
}

function sectionAfter({ chapter }: Section, heading: string): Section {
  if (heading.startsWith("###")) return { chapter, heading, lines: [] };
  return { chapter: heading.startsWith("##") ? normalizeId(heading) : "", heading: "", lines: [] };
}

const numberOf = ({ number }: FileLine): number => number;
const isField = ({ name }: FileLine): boolean => FIELD.test(name);

/** Whether its bullets may be something else than rules. */
function hasOtherLists({ chapter, heading, lines }: Section): boolean {
  if (chapter === "categories") return true;
  return ID_HEADING.test(heading) && (heading.includes("-") || lines.some(isField));
}

/** Outside a list, only an id with a hyphen and an example can tell a rule from a sentence. */
function isRuleLine({ name, text }: FileLine): boolean {
  return name !== "" && (LIST_MARK.test(text) || (name.includes("-") && EXAMPLE.test(text)));
}

/** Among other bullets, a rule needs an example, or a plain id with a hyphen. */
function isSurelyRule(line: FileLine): boolean {
  const hasPlainId = line.name.includes("-") && !line.text.includes("**");
  return isRuleLine(line) && !isField(line) && (EXAMPLE.test(line.text) || hasPlainId);
}

function isSuspect({ text, name }: FileLine, isMixed: boolean): boolean {
  return EXAMPLE.test(text) || (!isMixed && (LIST_MARK.test(text) || name.includes("-")));
}

function headingRule(heading: string, lines: FileLine[], category: string | null): Rule {
  const field = (...names: string[]): string =>
    lines.find(({ name }) => names.includes(name))?.value ?? "";
  const bullets = lines.filter(({ text, name }) => LIST_MARK.test(text) && !DATA_FIELD.test(name));
  const prose = bullets.map((line) =>
    isField(line) ? line.value : line.text.replace(LIST_MARK, ""),
  );
  const sides = [field("wrong"), field("correct", "right")];
  const example = sides.includes("") ? "" : sides.join(" → ");
  const sentences = [...prose, example].flatMap((text) => text.replaceAll("**", "").trim() || []);
  return {
    id: normalizeId(heading),
    category: normalizeId(field("category")) || category,
    text: sentences.map((sentence) => sentence.replace(/(?<![.!?])$/, ".")).join(" "),
  };
}
