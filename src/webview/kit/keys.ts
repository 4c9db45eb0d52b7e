/** Actions by key, named as `ArrowUp`, `Shift+F8` or `Mod+f`. `Mod` is Ctrl or Cmd. */
export type KeyMap = Record<string, (() => unknown) | undefined | false>;

/** A key that has an action goes no further, or VS Code would act on it too. */
export function onKeys(actions: KeyMap): (event: KeyboardEvent) => void {
  return (event) => {
    // Shift is part of a character such as `+`.
    const shift = event.shiftKey && event.key.length > 1;
    const modifiers = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", shift && "Shift"];
    const action = actions[[...modifiers.filter(Boolean), event.key].join("+")];
    if (!action || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}

/** The keys of a list in which one item, `current` of `count`, is active. */
export function listKeys(current: number, count: number, go: (index: number) => void, page = 10): KeyMap {
  const to = (index: number) => () => count > 0 && go(Math.max(0, Math.min(count - 1, index)));
  return {
    ArrowUp: to(current - 1),
    ArrowDown: to(current + 1),
    PageUp: to(current - page),
    PageDown: to(current + page),
    Home: to(0),
    End: to(count - 1),
  };
}
