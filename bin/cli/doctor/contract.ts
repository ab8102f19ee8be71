// Checks that the contract and the rules reach the model.
import { normalizeId, parseRules } from "../../../hooks/lib/english/rule-file.ts";
import { loadRules, rulesPath } from "../../../hooks/lib/english/rules.ts";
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

export function checkContract(): Finding {
  const { written, visible, imports } = loadInstructions();
  const useImport = `replace it with the line ${IMPORT_LINE}`;
  if (loadInstructions(excludedPatterns()).visible.includes(SENTINEL)) return ok("reaches the model");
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
  const form = 'write each rule as "- rule-id: wrong → right (why)"';
  const path = rulesPath();
  const { rules, unread } = parseRules(readIfPresent(path));
  if (!rules.length) return warning(`no rules in ${tilde(path)}`, `save it as UTF-8, and ${form}`);
  const lines = unread.map((number) => `line ${number}`).join(", ");
  return lines ? warning(`not read as a rule in ${tilde(path)}: ${lines}`, form) : ok(plural(loadRules().size, "rule"));
}

export function checkRules(): Finding {
  const excludes = excludedPatterns();
  const visible = normalizeId(loadInstructions(excludes).visible);
  const unseen = [...loadRules().keys()].filter((id) => !visible.includes(id));
  if (!unseen.length) return ok("reach the model");
  const imports = "make sure that the contract has the line @~/.claude/english-rules.md";
  const fix = excludes.length ? `${imports}, and that claudeMdExcludes does not drop it` : imports;
  return warning(`${plural(unseen.length, "rule")} never shown to the model, such as ${unseen[0]}`, fix);
}
