// The MessageDisplay hook: keeps the JSON comment off the screen.
import { withoutComment } from "./lib/english/hiding.ts";

// Stdin may never close.
setTimeout(() => process.exit(0), 2000).unref();
try {
  const { delta, final, index } = await Bun.stdin.json();
  const displayContent = withoutComment(delta, { isFirst: index === 0, isFinal: final === true });
  const answer = { hookSpecificOutput: { hookEventName: "MessageDisplay", displayContent } };
  // An editor built on the SDK sends the reply a second time if we change it.
  const isSdk = ["sdk-ts", "sdk-py"].includes(process.env.CLAUDE_CODE_ENTRYPOINT ?? "");
  if (displayContent !== delta && !isSdk) console.log(JSON.stringify(answer));
} catch {
  // With no answer, Claude Code shows the text as it is.
}
