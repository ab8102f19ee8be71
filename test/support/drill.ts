// The drill, as the pane runs it: with a second try, and with Claude in reach.
import { CLI } from "./sandbox.ts";

/**
 * Types each line when the drill waits for one, and then leaves as Esc does. A line may be a
 * function that gives one. `replies` are Claude's, each a text or a whole result of the client.
 */
export async function converse(box, args, lines, replies = []) {
  const drill = box.spawn([CLI, "drill", ...args], {
    env: { ENGLISH_NOTES_PANE: "1", NO_COLOR: "1" },
  });
  const [toType, toReply, asked] = [[...lines], [...replies], []];
  const send = (line) => {
    drill.stdin.write(`${line}\n`);
    drill.stdin.flush();
  };
  let out = "";
  for await (const text of drill.stdout.pipeThrough(new TextDecoderStream())) {
    const [shown, request] = (out + text).split("\u0005");
    out += text;
    if (request?.endsWith("\n")) {
      out = shown;
      asked.push(JSON.parse(JSON.parse(request).prompt));
      const reply = toReply.shift() ?? "yes";
      send(JSON.stringify(typeof reply === "string" ? { text: reply } : reply));
    } else if (out.endsWith("\n> ")) {
      const next = toType.shift();
      const line = typeof next === "function" ? await next(out) : next;
      if (line === undefined) drill.kill();
      else send(line);
      out += `${line ?? ""}\n`;
    }
  }
  await drill.exited;
  return { out, asked };
}
