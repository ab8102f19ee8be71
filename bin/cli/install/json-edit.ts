// Adds and removes values in valid JSON text, leaving every other byte as the user wrote it.

export type JsonPath = (string | number)[];

interface Node {
  /** Includes the key, for a member of an object. */
  start: number;
  valueStart: number;
  end: number;
  key?: string;
  children: Node[];
}

function parse(text: string): Node {
  const tokens = [...text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s{}[\],:"]+/g)].reverse();
  const next = (): RegExpExecArray => tokens.pop() as RegExpExecArray;
  const read = (hasKey: boolean): Node => {
    const key = hasKey ? next() : undefined;
    const first = next();
    const isContainer = first[0] === "{" || first[0] === "[";
    const children: Node[] = [];
    while (isContainer && !/^[}\]]$/.test(tokens.at(-1)?.[0] ?? "}"))
      children.push(read(first[0] === "{"));
    const last = isContainer ? next() : first;
    const start = (key ?? first).index;
    const end = last.index + last[0].length;
    return { start, valueStart: first.index, end, key: key && JSON.parse(key[0]), children };
  };
  return read(false);
}

function find(node: Node, path: JsonPath): Node {
  const [step, ...rest] = path;
  if (step === undefined) return node;
  const child =
    typeof step === "number"
      ? node.children[step]
      : node.children.findLast(({ key }) => key === step);
  if (!child) throw new Error(`no ${step} in the JSON`);
  return find(child, rest);
}

const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1))?.[0] ?? "";

/** Appends to the array or, given a key, to the object at `path`, in the file's own style. */
export function appendJson(text: string, path: JsonPath, value: unknown, key?: string): string {
  const root = parse(text);
  const { valueStart, end, children } = find(root, path);
  const last = children.at(-1);
  const isInline = last
    ? !text.slice(valueStart, last.start).includes("\n")
    : root.children.length > 0 && !text.trim().includes("\n");
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
  const indent = last ? indentAt(text, last.start) : indentAt(text, valueStart) + unit;

  const json = isInline
    ? JSON.stringify(value)
    : JSON.stringify(value, null, unit).replaceAll("\n", newline + indent);
  const member =
    (isInline ? "" : newline + indent) +
    (key === undefined ? "" : `${JSON.stringify(key)}: `) +
    json;
  if (last) return `${text.slice(0, last.end)},${member}${text.slice(last.end)}`;
  const beforeCloser = isInline ? "" : newline + indentAt(text, valueStart);
  return text.slice(0, valueStart + 1) + member + beforeCloser + text.slice(end - 1);
}

export function removeJson(text: string, path: JsonPath): string {
  const parent = find(parse(text), path.slice(0, -1));
  const node = find(parent, path.slice(-1));
  const at = parent.children.indexOf(node);
  const before = parent.children[at - 1];
  const after = parent.children[at + 1];
  if (before) return text.slice(0, before.end) + text.slice(node.end);
  if (after) return text.slice(0, node.start) + text.slice(after.start);
  return text.slice(0, parent.valueStart + 1) + text.slice(parent.end - 1);
}

/** How many members the array or object at `path` has. */
export const jsonSize = (text: string, path: JsonPath): number =>
  find(parse(text), path).children.length;
