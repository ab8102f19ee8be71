// The MessageDisplay hook: keeps the JSON comment off the screen. It runs on every batch of lines, so it imports
// nothing. Batches overlap and finish out of order, so each is judged alone, and in doubt it is left as it is.

const OPENER = /^ {0,3}<!--\s*english-notes(?![\w-])/;
const FENCE = /^ {0,3}(?:```|~~~)/;

/** The first line that is not inside a code block. The real comment comes after them all. */
function afterCode(lines: string[], isFirstBatch: boolean): number {
  const last = lines.findLastIndex((line) => FENCE.test(line));
  if (last < 0) return 0;
  const namesLanguage = /\w/.test(lines[last] ?? "");
  const isUnpaired = isFirstBatch && lines.filter((line) => FENCE.test(line)).length % 2 === 1;
  return namesLanguage || isUnpaired ? lines.length : last + 1;
}

function withoutComment(delta: string, isFinal: boolean, isFirstBatch: boolean): string {
  // The closing sentinel can arrive alone, but a stray one looks the same unless it ends the reply.
  if (isFinal && !isFirstBatch && delta.trim() === "-->") return "";
  if (!delta.includes("english-notes") && !delta.includes('"wrong"')) return delta;

  const lines = delta.split("\n");
  const from = delta.includes("```") || delta.includes("~~~") ? afterCode(lines, isFirstBatch) : 0;
  const first = lines[0] ?? "";
  // The opening sentinel was in the batch before.
  let inside =
    from === 0 &&
    !isFirstBatch &&
    /^\s*\[?\{\s*"wrong"/.test(first) &&
    (first.includes('"rule_id"') || lines[1]?.trim() === "-->");
  const shown: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const text = line.trim();
    if (at >= from && OPENER.test(line)) inside = true;
    else if (inside) inside = text === "-->" || '[]{}"'.includes(text[0] ?? "?");
    if (inside) inside = !text.endsWith("-->");
    else shown.push(line);
  }
  return shown.join("\n");
}

setTimeout(() => process.exit(0), 2000).unref();
try {
  const { delta, final, index } = await Bun.stdin.json();
  const displayContent = withoutComment(delta, final === true, index === 0);
  const answer = { hookSpecificOutput: { hookEventName: "MessageDisplay", displayContent } };
  if (displayContent !== delta) console.log(JSON.stringify(answer));
} catch {
  // No answer leaves the text as it was.
}

export {};
