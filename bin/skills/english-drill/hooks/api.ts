// The little of Claude Code's API for mods that the pane uses.

export type Element = unknown;
type Maker<Props> = (props: Props) => Element;

export interface Style {
  color?: string;
  bold?: true;
  dimColor?: true;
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

export interface Client {
  command: {
    list(): Promise<{ name: string; plugin?: string }[]>;
    register(command: { name: string; description: string; immediate: true }): Promise<unknown>;
  };
  env: { get(name: string): Promise<string | undefined> };
  fs: { exists(path: string): Promise<boolean> };
  model: { complete(request: { model: string }): Promise<unknown> };
  session: { model(): Promise<string> };
  process: {
    open(child: { argv: string[]; env: Record<string, string> }): Promise<{ token: string }>;
    send(input: { token: string; text: string }): Promise<unknown>;
    read(child: { token: string }): Promise<{ text?: string }>;
    close(child: { token: string }): Promise<unknown>;
  };
  ui: {
    open(pane: {
      id: string;
      title: string;
      focus: true;
      closeOnEscape: true;
      rows: number;
    }): Promise<unknown>;
    close(pane: { id: string }): Promise<unknown>;
    invalidate(what: "ui.render"): unknown;
    toast(text: string): unknown;
    resolve(event: PaneEvent): Elements;
  };
}

export interface PaneEvent {
  requestId: string;
  props: { isFocused: boolean; isPromptCovered?: true; scroll: { bodyRows: number } };
}

type Hook<Event> = ($: Client, event: Event, next: (event: Event) => unknown) => unknown;

export interface On {
  (name: "session.start", hook: Hook<object>): void;
  (name: "command.run", only: { command: string }, hook: Hook<object>): void;
  (name: "ui.close", hook: Hook<{ id: string }>): void;
  (name: "ui.render", only: { component: "Pane" }, hook: Hook<PaneEvent>): void;
  (
    name: "ui.render",
    only: { component: "AssistantMessage" },
    hook: Hook<{ props: { text: string } }>,
  ): void;
}
