#!/bin/sh
# Runs the hook named by $1. Hooks often get a bare PATH, so this looks for Bun itself.

# The display hook runs for every batch of every reply. Start Bun only if the batch may hold a part of our comment.
if [ "$1" = hide-english-notes.ts ]; then
  batch=$(cat)
  case $batch in
    *'<!--'* | *'-->'* | *'\"wrong\"'* | *'\"practice\"'*) ;;
    *) exit 0 ;;
  esac
  exec <<EOF
$batch
EOF
fi

# A project may set this for its own code.
unset BUN_OPTIONS

# mise and asdf keep each version in its own folder, and an upgrade can delete the one that ran setup.
for bun in "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/bun/*/bin/bun \
  "${MISE_DATA_DIR:-$HOME/.local/share/mise}"/installs/bun/*/bin/bun; do
  [ -x "$bun" ] && managed=$bun
done

# The first is a link to the Bun that ran setup. Our hooks always exit 0, so a failure means "try the next".
for bun in ~/.local/state/english-notes/bun bun ~/.bun/bin/bun "$managed" /opt/homebrew/bin/bun /usr/local/bin/bun; do
  # --cwd=/ keeps the open project's .env and bunfig.toml out.
  command -v "$bun" >/dev/null && "$bun" --cwd=/ ~/.claude/hooks/"$1" && exit 0
done

log=~/.claude/english-notes.log
if [ -z "$(find "$log" -size +256k)" ]; then
  echo "$(date -u +%FT%TZ) error: could not run $1: Bun or the script is missing or broken" >>"$log"
fi
exit 0
