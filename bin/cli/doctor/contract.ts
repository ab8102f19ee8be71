// Checks that the contract and the rules reach the model.
import { normalizeId, parseRules } from "../../../hooks/lib/english/rule-file.ts";
import { loadRules, localRulesPath, RULE_FORM, rulesPath } from "../../../hooks/lib/english/rules.ts";
import { SENTINEL } from "../../../hooks/lib/english/sentinel.ts";
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { tilde } from "../../../hooks/lib/paths.ts";
import { IMPORT_LINE } from "../install/claude-md.ts";
import { claudeMdPath, loadInstructions } from "../install/instructions.ts";
import { allSettingsPaths, readSettings } from "../install/settings.ts";
import { plural } from "../terminal/style.ts";
import { type Finding, failure, ok, RUN_SETUP, warning } from "./finding.ts";

/** Claude Code joins the lists of all settings files. */
const excludedPatterns = (): string[] =>
  allSettingsPaths()
    .flatMap((path) => readSettings(path).claudeMdExcludes ?? [])
    .map(String);

/** Each contract shows the sentinel, and only the new one speaks of the notice. */
const hasOldContract = (text: string): boolean =>
  text.split(SENTINEL).length > text.split(/English\s+Notes\s+are\s+off/).length;

export function checkContract(): Finding {
  const { written, visible, imports } = loadInstructions();
  const useImport = `replace it with the line ${IMPORT_LINE}`;
  const loaded = loadInstructions(excludedPatterns()).visible;
  if (hasOldContract(loaded)) {
    const fix = `delete the pasted copy from ${tilde(claudeMdPath())} or a file it imports, then ${RUN_SETUP}`;
    return warning("an old pasted copy reaches the model; the new contract asks for shorter notes", fix);
  }
  if (loaded.includes(SENTINEL)) return ok("reaches the model");
  if (visible.includes(SENTINEL)) {
    const files = allSettingsPaths().filter((path) => readSettings(path).claudeMdExcludes);
    return failure("claudeMdExcludes drops it here", `edit that setting in ${files.map(tilde).join(" or ")}`);
  }
  if (written.includes(SENTINEL)) {
    return failure("its example is an HTML comment outside a code fence, which Claude Code strips", useImport);
  }
  if (imports.some((path) => path.endsWith(".snippet"))) {
    return failure("Claude Code silently ignores an import that ends in .snippet", useImport);
  }
  return failure(`${tilde(claudeMdPath())} does not load it`, RUN_SETUP);
}

export function checkTaxonomy(): Finding {
  const form = `write each rule as "${RULE_FORM}"`;
  const hasLocalFile = readIfPresent(localRulesPath()).trim() !== "";
  for (const path of hasLocalFile ? [rulesPath(), localRulesPath()] : [rulesPath()]) {
    const { rules, unread } = parseRules(readIfPresent(path));
    const lines = unread.map((number) => `line ${number}`).join(", ");
    if (lines) return warning(`not read as a rule in ${tilde(path)}: ${lines}`, form);
    if (!rules.length) return warning(`no rules in ${tilde(path)}`, `save it as UTF-8, and ${form}`);
  }
  return ok(plural(loadRules().size, "rule"));
}

export function checkRules(): Finding {
  const excludes = excludedPatterns();
  const visible = normalizeId(loadInstructions(excludes).visible);
  const unseen = [...loadRules().keys()].filter((id) => !visible.includes(id));
  if (!unseen.length) return ok("reach the model");
  const imports =
    "make sure that the contract has the lines @~/.claude/english-rules.md and @~/.claude/english-rules.local.md";
  const fix = excludes.length ? `${imports}, and that claudeMdExcludes does not drop it` : imports;
  return warning(`${plural(unseen.length, "rule")} never shown to the model, such as ${unseen[0]}`, fix);
}
