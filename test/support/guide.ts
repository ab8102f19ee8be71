import { expect } from "bun:test";

/** What the registered hook adds to the model's context. */
export async function told(box, event, payload = {}, env = {}) {
  const { out, err, code } = await box.registered(event, payload, { env });
  expect([code, err]).toEqual([0, ""]);
  if (!out) return "";
  expect(JSON.parse(out).hookSpecificOutput.hookEventName).toBe(event);
  return JSON.parse(out).hookSpecificOutput.additionalContext;
}
