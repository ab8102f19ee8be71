// Completion scripts, made from the command table. Rule ids are plain words, so they need no
// quotes.
import { loadRules, NOVEL } from "#lib/english/rules.ts";
import { type Arguments, FLAGS, type Flag, UsageError } from "../arguments.ts";
import { COMMANDS, type Command } from "../commands.ts";
import { print } from "../terminal.ts";

/** The words that can fill a placeholder such as `<rule_id>`, `ID` or `<bash|zsh|fish>`. */
function choicesFor(placeholder: string, rules: string[]): string[] {
  if (/rule_id|^ID$/.test(placeholder)) return rules;
  return placeholder.includes("|") ? (placeholder.match(/\w+/g) ?? []) : [];
}

const takesFiles = (args = ""): boolean => /file|path/.test(args);
const optionsOf = ({ flags = [] }: Command): Flag[] => [...flags, "help"];

/** Bash and zsh share this part. It reads $command and $previous, and sets $choices. */
function chooseInShell(rules: string[]): string {
  const arm = (pattern: string, words: string[]): string =>
    `    ${pattern}) choices="${words.join(" ")}" ;;`;
  const withValues = Object.entries(FLAGS).filter(([, [value]]) => value);
  return [
    '  case "$command:$previous" in',
    ...withValues.map(([flag, [value]]) => arm(`*:--${flag}`, choicesFor(value, rules))),
    arm(":* | help:*", [...Object.keys(COMMANDS), "--help", "--version"]),
    ...Object.entries(COMMANDS).map(([name, command]) =>
      arm(`${name}:*`, [
        ...choicesFor(command.args ?? "", rules),
        ...optionsOf(command).map((flag) => `--${flag}`),
      ]),
    ),
    "  esac",
  ].join("\n");
}

const FILE_COMMANDS = Object.keys(COMMANDS).filter((name) => takesFiles(COMMANDS[name]?.args));

const bash = (rules: string[]): string => `_eng_stats() {
  local command= current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} choices=
  ((COMP_CWORD > 1)) && command=\${COMP_WORDS[1]}
${chooseInShell(rules)}
  COMPREPLY=($(compgen -W "$choices" -- "$current"))
  # With no reply, bash offers file names.
  case $command in ${FILE_COMMANDS.join(" | ")}) [[ $current == -* || $previous == --* ]] || COMPREPLY=() ;; esac
}
complete -o default -F _eng_stats eng-stats`;

const zsh = (rules: string[]): string => `#compdef eng-stats
_eng-stats() {
  local command= previous=$words[CURRENT-1] choices=
  ((CURRENT > 2)) && command=$words[2]
${chooseInShell(rules)}
  compadd -- \${=choices}
  case $command in ${FILE_COMMANDS.join(" | ")}) _files ;; esac
}
# From a folder in fpath, this file is the function itself.
if [[ $funcstack[1] == _eng-stats ]]; then _eng-stats; else compdef _eng-stats eng-stats; fi`;

function fish(rules: string[]): string {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const lines = Object.entries(COMMANDS).flatMap(([name, command]) => {
    const after = `-n '__fish_seen_subcommand_from ${name}'`;
    const words = (placeholder: string): string =>
      `-a ${quote(choicesFor(placeholder, rules).join(" "))}`;
    return [
      `-n __fish_use_subcommand -a ${name} -d ${quote(command.summary)}`,
      `${after} ${takesFiles(command.args) ? "-F" : words(command.args ?? "")}`,
      ...optionsOf(command).map((flag) => {
        const [value, meaning] = FLAGS[flag];
        return `${after} -l ${flag} -d ${quote(meaning)}${value && ` -x ${words(value)}`}`;
      }),
    ];
  });
  return ["-f", ...lines].map((line) => `complete -c eng-stats ${line}`).join("\n");
}

const SHELLS = { bash, zsh, fish };

export function runCompletion({ args: [shell = ""] }: Arguments): void {
  const write = Object.entries(SHELLS).find(([name]) => name === shell)?.[1];
  if (!write) {
    throw new UsageError(`completion takes ${Object.keys(SHELLS).join(", ")}, not "${shell}"`);
  }
  print(write([...loadRules().keys(), NOVEL]));
}
