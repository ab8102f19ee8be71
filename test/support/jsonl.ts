import { readFileSync } from "node:fs";

export function readJsonl(folder, name) {
  const lines = readFileSync(`${folder}/${name}`, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}
