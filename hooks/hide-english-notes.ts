// The MessageDisplay hook: keeps the JSON comment off the screen.
import { withoutComment } from "./lib/english/hide.ts";

// Stdin may never close.
setTimeout(() => process.exit(0), 2000).unref();
try {
  const { delta, final, index } = await Bun.stdin.json();
  const displayContent = withoutComment(delta, { isFirst: index === 0, isFinal: final === true });
  const answer = { hookSpecificOutput: { hookEventName: "MessageDisplay", displayContent } };
  if (displayContent !== delta) console.log(JSON.stringify(answer));
} catch {
  // With no answer, Claude Code shows the text as it is.
}
