import { Component, type ComponentChildren } from "preact";

interface KeptProps {
  until: readonly unknown[];
  draw: () => ComponentChildren;
}

/**
 * Keeps what it drew until one of some values changes. An element in `useMemo` would do the same, but it holds on to
 * the tree that it was drawn in, and that to the one before, so memory would grow with every frame.
 */
export class Kept extends Component<KeptProps> {
  override shouldComponentUpdate({ until }: KeptProps): boolean {
    return until.some((value, index) => value !== this.props.until[index]);
  }

  render(): ComponentChildren {
    return this.props.draw();
  }
}
