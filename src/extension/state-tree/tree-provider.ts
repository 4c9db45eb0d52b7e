import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Row } from "../../fleet/rows/row.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import type { DetailSource, ExtensibleTree, RowDecorator, StateSource } from "./state-source.js";
import { tooltipOf, treeItemOf } from "./tree-item.js";

/** With more fleets than this, each starts out folded. */
const SHOWN_FLEETS = 3;
/** A tooltip shows without the details that take longer than this. */
const DETAILS_PATIENCE_MS = 3000;

/** VS Code knows a row by its node, so a node lasts as long as its row's address does. Commands get it as their argument. */
export interface RowNode {
  id: string;
  fleetId: string;
  row: Row;
  /** The row's query, where Show Events looks for one in its argument. */
  query?: string;
  parent?: RowNode;
  /** Set once VS Code has asked for them. */
  children?: RowNode[];
}

/** Keeps the rows that have been shown, and tells VS Code of just those that change. */
export class StateTreeProvider implements vscode.TreeDataProvider<RowNode>, ExtensibleTree, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<RowNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private roots: RowNode[] = [];
  private readonly substitutes = new Map<string, StateSource>();
  private readonly decorators = new Set<RowDecorator>();
  private readonly detailSources = new Set<DetailSource>();
  private readonly outdated = new Set<string>();
  private updating?: Promise<void>;
  private isVisible = false;
  private rebirths = 0;

  constructor(
    private readonly fleets: WorkspaceFleets,
    private readonly live: StateSource,
  ) {}

  async getChildren(node?: RowNode): Promise<RowNode[]> {
    if (!node) {
      await this.fleets.ready;
      if (this.roots.length === 0) await this.update();
      return this.roots;
    }
    if (!node.children) {
      const [rows = []] = await this.sourceOf(node.fleetId).rows(node.fleetId, [node.row.address]);
      node.children ??= this.nodesOf(node.fleetId, rows, [], [], node);
    }
    return node.children;
  }

  async rootOf(fleetId: string): Promise<RowNode | undefined> {
    await this.update(fleetId);
    return this.roots.find((root) => root.fleetId === fleetId);
  }

  getParent(node: RowNode): RowNode | undefined {
    return node.parent;
  }

  getTreeItem(node: RowNode): vscode.TreeItem {
    const fleet = this.fleets.all.find(({ id }) => id === node.fleetId);
    const item = treeItemOf(node, fleet);
    const isCrowded = !node.parent && this.roots.length > SHOWN_FLEETS;
    if (isCrowded) item.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
    return item;
  }

  async resolveTreeItem(item: vscode.TreeItem, { fleetId, row }: RowNode): Promise<vscode.TreeItem> {
    const asked = [...this.detailSources].map((source) =>
      Promise.race([source(fleetId, row).catch(() => []), sleep(DETAILS_PATIENCE_MS, [])]),
    );
    item.tooltip = tooltipOf([...row.details, ...(await Promise.all(asked)).flat()]);
    return item;
  }

  substitute(fleetId: string, source: StateSource): vscode.Disposable {
    this.substitutes.set(fleetId, source);
    return this.listen(source.onDidChange, () => this.substitutes.delete(fleetId));
  }

  addDecorator(decorator: RowDecorator): vscode.Disposable {
    this.decorators.add(decorator);
    return this.listen(decorator.onDidChange, () => this.decorators.delete(decorator));
  }

  addDetails(source: DetailSource): vscode.Disposable {
    this.detailSources.add(source);
    return new vscode.Disposable(() => this.detailSources.delete(source));
  }

  /** A hidden tree pulls no rows. */
  setVisible(isVisible: boolean): void {
    this.isVisible = isVisible;
    this.invalidate();
  }

  /** Draws a fleet's rows again, or those of all fleets. */
  invalidate(fleetId?: string): void {
    if (this.isVisible) void this.update(fleetId);
  }

  dispose(): void {
    this.changed.dispose();
  }

  private listen(event: vscode.Event<string> | undefined, remove: () => void): vscode.Disposable {
    const listener = event?.((fleetId) => this.invalidate(fleetId));
    this.invalidate();
    return new vscode.Disposable(() => {
      listener?.dispose();
      remove();
      this.invalidate();
    });
  }

  private sourceOf(fleetId: string): StateSource {
    return this.substitutes.get(fleetId) ?? this.live;
  }

  /** One pull at a time: whatever changes meanwhile is gathered into the next. */
  private update(fleetId?: string): Promise<void> {
    for (const { id } of this.fleets.all) if (fleetId === undefined || id === fleetId) this.outdated.add(id);
    const drain = async (): Promise<void> => {
      do await this.pull();
      while (this.outdated.size > 0);
    };
    this.updating ??= drain().finally(() => (this.updating = undefined));
    return this.updating;
  }

  private async pull(): Promise<void> {
    const outdated = new Set(this.outdated);
    this.outdated.clear();
    const changed: RowNode[] = [];
    const roots: RowNode[] = [];
    for (const { id } of this.fleets.all) {
      const known = this.roots.filter(({ fleetId }) => fleetId === id);
      roots.push(...(outdated.has(id) ? await this.pullFleet(id, known, changed) : known));
    }
    const isSame = sameNodes(roots, this.roots);
    this.roots = roots;
    const outermost = changed.filter((node) => !hasAncestorIn(node, changed));
    if (!isSame || outermost.length > 0) this.changed.fire(isSame ? [...new Set(outermost)] : undefined);
  }

  private async pullFleet(fleetId: string, known: RowNode[], changed: RowNode[]): Promise<RowNode[]> {
    const parents = known.flatMap(shownParents);
    const addresses = [undefined, ...parents.map(({ row }) => row.address)];
    // A source fails only as it shuts down, and says so itself.
    const [own, ...lists] = await this.sourceOf(fleetId)
      .rows(fleetId, addresses)
      .catch(() => []);
    if (!own) return known;
    const roots = this.nodesOf(fleetId, own, known, changed);
    parents.forEach((parent, index) => {
      const children = this.nodesOf(fleetId, lists[index] ?? [], parent.children ?? [], changed, parent);
      if (!sameNodes(children, parent.children ?? [])) changed.push(parent);
      parent.children = parent.row.children ? children : undefined;
    });
    return roots;
  }

  private nodesOf(fleetId: string, rows: Row[], known: RowNode[], changed: RowNode[], parent?: RowNode): RowNode[] {
    const byAddress = new Map(known.map((node) => [JSON.stringify(node.row.address), node]));
    const decorators = this.substitutes.has(fleetId) ? [] : [...this.decorators];
    const added = parent ? decorators.flatMap(({ rowsUnder }) => rowsUnder?.(fleetId, parent.row.address) ?? []) : [];
    return [...rows, ...added].map((plain) => {
      const row = decorators.reduce((decorated, { decorate }) => decorate(fleetId, decorated), plain);
      const last = byAddress.get(JSON.stringify(row.address));
      // VS Code expands only a row that is new to it, so one that gains children to show needs a new id.
      const isReborn = last !== undefined && hadNothingToShow(last.row) && row.children === "shown";
      // It also refuses an id that it still has elsewhere, as it would when a row moves from one group to the next.
      const id = JSON.stringify([fleetId, row.address, groupsAbove(parent), isReborn ? ++this.rebirths : 0]);
      const node = last && !isReborn ? last : { id, fleetId, row, parent };
      if (!isDeepStrictEqual(node.row, row)) changed.push(node);
      return Object.assign(node, { row, query: row.query });
    });
  }
}

function hadNothingToShow({ children, mark }: Row): boolean {
  return children === undefined || (children === "folded" && mark === "absent");
}

function shownParents(node: RowNode): RowNode[] {
  return node.children ? [node, ...node.children.flatMap(shownParents)] : [];
}

function groupsAbove(node: RowNode | undefined): unknown[] {
  return node ? [...groupsAbove(node.parent), ...(node.row.address.page ? [node.row.address.page] : [])] : [];
}

function sameNodes(a: RowNode[], b: RowNode[]): boolean {
  return a.length === b.length && a.every((node, index) => node === b[index]);
}

function hasAncestorIn({ parent }: RowNode, nodes: RowNode[]): boolean {
  return parent !== undefined && (nodes.includes(parent) || hasAncestorIn(parent, nodes));
}
