// The little of Claude Code's API for mods that this one uses.

export type Element = unknown;
type Maker<Props> = (props: Props) => Element;

export interface Style {
  color?: string;
  bold?: true;
  dimColor?: boolean;
}

export interface Elements {
  Box: Maker<{
    flexDirection?: "column";
    justifyContent?: "flex-end";
    flexShrink?: number;
    overflow?: "hidden";
    height?: number;
    children: Element[];
  }>;
  Text: Maker<Style & { maxLines?: number; children: Element[] | string }>;
  Input: Maker<{
    key: string;
    label: string;
    value: string;
    autoFocus: true;
    onSubmit: (text: string) => void;
  }>;
}

type Variables = Record<string, string>;

export interface Client {
  clock: { after(ms: number, run: () => void): unknown };
  command: {
    list(): Promise<{ name: string; plugin?: string }[]>;
    register(command: object): Promise<unknown>;
  };
  env: { get(name: string): Promise<string | undefined> };
  fs: { exists(path: string): Promise<boolean> };
  model: { complete(request: object): Promise<unknown> };
  session: { model(): Promise<string>; root(): Promise<string> };
  process: {
    run(argv: string[], options: { cwd: string; env: Variables }): Promise<{ stdout: string }>;
    open(child: { argv: string[]; env: Variables }): Promise<{ token: string }>;
    send(input: { token: string; text: string }): Promise<unknown>;
    read(child: { token: string }): Promise<{ text?: string }>;
    close(child: { token: string }): Promise<unknown>;
  };
  ui: {
    open(pane: object): Promise<{ isPlaced?: boolean } | undefined>;
    close(pane: { id: string }): Promise<unknown>;
    focus(element: { requestId: string; key: string }): Promise<unknown>;
    panes(): Promise<{ id: string; isShown: boolean }[]>;
    invalidate(what: "ui.render"): unknown;
    resolve(event: PaneEvent | LineEvent): Elements;
  };
}

export interface PaneEvent {
  requestId: string;
  props: { isFocused: boolean; isPromptCovered?: true; scroll: { bodyRows: number } };
}

export interface LineEvent {
  props: { hasSurvey: boolean; isCollapsed?: boolean; bodyColumns: number };
}

type Hook<Event> = ($: Client, event: Event, next: (event: Event) => unknown) => unknown;

export interface On {
  (name: "session.start" | "prompt.edit", hook: Hook<object>): void;
  (name: "turn.start" | "turn.complete", hook: Hook<{ agentId?: string }>): void;
  (name: "prompt.submit", hook: Hook<{ origin: { kind: string }; turnId?: string }>): void;
  (name: "command.run", only: { command: string }, hook: Hook<{ args?: string }>): void;
  (name: "ui.close", hook: Hook<{ id: string }>): void;
  (name: "ui.render", only: { component: "Pane" }, hook: Hook<PaneEvent>): void;
  (name: "ui.render", only: { component: "AbovePrompt" }, hook: Hook<LineEvent>): void;
  (
    name: "ui.render",
    only: { component: "AssistantMessage" },
    hook: Hook<{ props: { text: string } }>,
  ): void;
}
