/** Breaks text into lines that fit. Bun 1.3.0 has no wrapAnsi. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(" ").flatMap((word) => splitWord(word, width))) {
    if (line && Bun.stringWidth(`${line} ${word}`) > width) {
      lines.push(line);
      line = word;
    } else line += line ? ` ${word}` : word;
  }
  return [...lines, line];
}

function splitWord(word: string, width: number): string[] {
  if (Bun.stringWidth(word) <= width) return [word];
  const pieces = [""];
  for (const char of Bun.stripANSI(word)) {
    if (Bun.stringWidth(pieces.at(-1) + char) > width) pieces.push(char);
    else pieces[pieces.length - 1] += char;
  }
  return pieces;
}
