import { css, html, nothing, type PropertyValues, svg, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { DecisionPath, Row, Tree } from 'tabboost';
import { ModelWidget } from '../../ui/base/model-widget.ts';
import { defineElement, Widget } from '../../ui/base/widget.ts';
import { clamp } from '../../ui/utils/clamp.ts';
import { formatCount, formatPercent, formatSigned } from '../../ui/utils/format.ts';
import { computeTreeLayout, LEAF_WIDTH, NODE_SIZE, type PositionedNode } from './layout.ts';

const ZOOM_FACTOR = 1.25;
const ZOOM_LIMITS = { min: 0.1, max: 2.5, minAutomatic: 0.8 };

/** Displays one tree of a model, with zoom, collapsible nodes and the decision path of a row. */
export class TreeView extends ModelWidget {
  static override properties = {
    index: { type: Number },
    depth: { type: Number },
    row: { type: Object },
    hideControls: { type: Boolean, attribute: 'hide-controls' },
    zoom: { state: true },
  };

  static override styles = [
    Widget.styles,
    css`
      .toolbar .hint {
        flex: 1 1 160px;
      }
      .viewport {
        max-height: var(--tabboost-tree-height, 640px);
        margin: 10px 0;
        overflow: auto;
        border-radius: var(--radius);
        background: var(--sunken);
      }
      .extent {
        margin: auto;
        overflow: hidden;
      }
      .canvas {
        position: relative;
        transform-origin: 0 0;
      }
      svg {
        display: block;
        font-size: 11px;
      }
      path {
        fill: none;
        stroke: var(--edge);
        stroke-width: 1.5;
      }
      text {
        fill: var(--muted);
        paint-order: stroke;
        stroke: var(--sunken);
        stroke-width: 6;
        text-anchor: middle;
      }
      .highlighted path {
        stroke: var(--accent);
        stroke-width: 3;
      }
      .node {
        position: absolute;
        display: grid;
        gap: 0;
        place-content: center;
        width: ${NODE_SIZE.width}px;
        height: ${NODE_SIZE.height}px;
        padding: 0 6px;
        translate: -50%;
        border: 1px solid var(--edge);
        border-radius: var(--radius);
        font-size: 12px;
        line-height: 1.25;
        text-align: center;
        white-space: normal;
      }
      .node span {
        display: -webkit-box;
        overflow: hidden;
        overflow-wrap: anywhere;
        -webkit-box-orient: vertical;
        -webkit-line-clamp: 2;
      }
      .node[aria-expanded='false'] {
        box-shadow:
          0 3px 0 -1px var(--surface),
          0 4px 0 -1px var(--edge),
          0 7px 0 -3px var(--surface),
          0 8px 0 -3px var(--edge);
      }
      .leaf {
        width: ${LEAF_WIDTH}px;
        border-color: transparent;
        font-weight: 600;
      }
      .node small {
        font-size: 11px;
        font-weight: 400;
      }
      .node.highlighted {
        border: 2px solid var(--accent);
      }
      ol {
        margin: 0;
        padding-left: 20px;
        color: var(--muted);
        font-size: 13px;
        overflow-wrap: anywhere;
      }
    `,
  ];

  /** The zero-based tree index. */
  index = 0;
  /** The number of levels that are initially expanded. */
  depth = 3;
  /** A row whose decision path is highlighted. */
  declare row: Row | undefined;
  declare hideControls: boolean;
  /** Undefined until the user zooms: the tree then fits the width, down to `ZOOM_LIMITS.minAutomatic`. */
  declare private zoom: number | undefined;

  #loaded?: { tree: Tree; path?: DecisionPath; pathKey?: string };
  /** The expansion state of the nodes that the user has toggled. */
  #expandedByKey = new Map<string, boolean>();
  #latestRequestId = 0;
  #isCentered = false;

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (['model', 'index', 'row'].some((name) => changed.has(name)))
      void this.runAction(() => this.#loadTree());
  }

  async #loadTree(): Promise<void> {
    const { model, index, row } = this;
    const requestId = ++this.#latestRequestId;
    const [tree, path] = await Promise.all([
      model?.tree(index),
      row && model?.decisionPath(row, index, { allowMismatch: true }),
    ]);
    if (requestId !== this.#latestRequestId) return;
    this.#loaded = tree && {
      tree,
      path,
      pathKey: path?.steps.map(({ left }) => (left ? 'y' : 'n')).join(''),
    };
    this.#expandedByKey = new Map();
    this.#isCentered = false;
    this.requestUpdate();
  }

  protected override updated(): void {
    const viewport = this.renderRoot.querySelector('.viewport');
    if (this.#isCentered || !viewport) return;
    this.#isCentered = true;
    // Keep the root visible, with as much of the highlighted path as fits.
    const [root, ...path] = [...viewport.querySelectorAll('svg + .node, .node.highlighted')].map((node) =>
      node.getBoundingClientRect(),
    );
    const lastNode = path.at(-1) ?? root;
    const { left, width } = viewport.getBoundingClientRect();
    const maxOffset = Math.max(0, width - root.width) / 2;
    const offset = clamp((lastNode.left - root.left) / 2, -maxOffset, maxOffset);
    viewport.scrollBy(root.left + root.width / 2 + offset - left - width / 2, 0);
  }

  #isHighlighted(key: string): boolean {
    return this.#loaded?.pathKey?.startsWith(key) ?? false;
  }

  #isExpanded(key: string): boolean {
    return this.#expandedByKey.get(key) ?? (key.length < this.depth || this.#isHighlighted(key));
  }

  #toggleNode(key: string): void {
    this.#expandedByKey.set(key, !this.#isExpanded(key));
    this.requestUpdate();
  }

  #setZoom(zoom: number): void {
    this.zoom = clamp(zoom, ZOOM_LIMITS.min, ZOOM_LIMITS.max);
    this.#isCentered = false;
  }

  #renderEdge({ key, x, y, parent }: PositionedNode): unknown {
    if (!parent) return nothing;
    const top = parent.y + NODE_SIZE.height;
    const middle = (top + y) / 2;
    return svg`<g class=${this.#isHighlighted(key) ? 'highlighted' : nothing}>
      <path d="M${parent.x} ${top}C${parent.x} ${middle} ${x} ${middle} ${x} ${y}" />
      <text x=${(x + parent.x) / 2} y=${middle + 4}>${key.endsWith('y') ? 'yes' : 'no'}</text>
    </g>`;
  }

  #renderNode({ key, node, x, y }: PositionedNode, tree: Tree, maxAbsoluteValue: number): TemplateResult {
    const highlightClass = this.#isHighlighted(key) ? 'highlighted' : '';
    const positionStyle = `left: ${x}px; top: ${y}px`;
    const coverText = tree.root.cover > 0 ? `${formatPercent(node.cover / tree.root.cover)} of rows` : '';
    if (node.kind === 'split') {
      return html`<button
        class="node ${highlightClass}"
        style=${positionStyle}
        title="${node.question}? Missing: ${node.missingLeft ? 'yes' : 'no'}. ${coverText}"
        aria-expanded=${this.#isExpanded(key)}
        @click=${() => this.#toggleNode(key)}
      >
        <span>${node.question}</span>
      </button>`;
    }
    // A multi-output leaf is labeled with its largest output.
    const value = Math.max(...node.values);
    const outputName =
      node.values.length > 1 ? this.#getOutputName(tree.outputs[node.values.indexOf(value)]) : '';
    const colorPercent = Math.round(10 + (30 * Math.abs(value)) / maxAbsoluteValue);
    const color = `color-mix(in srgb, var(--color-${value < 0 ? 2 : 1}) ${colorPercent}%, var(--surface))`;
    return html`<div class="node leaf ${highlightClass}" style="${positionStyle}; background: ${color}" title=${node.values.map(formatSigned).join(', ')}>
      <span>${outputName} ${formatSigned(value)}</span><small>${coverText}</small>
    </div>`;
  }

  #getOutputName(output: number): string {
    const { task, classes = [] } = this.model ?? {};
    if (task === 'binary') return String(classes[1]);
    return task === 'multiclass' ? String(classes[output]) : '';
  }

  #renderToolbar(tree: Tree, zoom: number, fitZoom: number): TemplateResult {
    const name = tree.outputs.length === 1 && this.#getOutputName(tree.outputs[0]);
    return html`<div class="row toolbar">
      <p class="hint">
        From round ${tree.round}, with ${formatCount(tree.leafCount, 'leaf', 'leaves')}${name ? ` that score “${name}”` : ''}.
        Press a question to open or close it.
      </p>
      <button class="small" aria-label="Zoom out" @click=${() => this.#setZoom(zoom / ZOOM_FACTOR)}>−</button>
      <button class="small" aria-label="Zoom in" @click=${() => this.#setZoom(zoom * ZOOM_FACTOR)}>+</button>
      <button class="small" @click=${() => this.#setZoom(fitZoom)}>Fit</button>
    </div>`;
  }

  protected renderContent(): unknown {
    if (!this.#loaded || this.width === 0) {
      return html`${this.renderError()}<p class="hint">${this.model || this.src ? '' : 'There is no model to show yet.'}</p>`;
    }
    const { tree, path } = this.#loaded;
    const { nodes, width, height } = computeTreeLayout(tree.root, (key) => this.#isExpanded(key));
    const fitZoom = Math.min(1, this.width / width);
    const zoom = this.zoom ?? Math.max(ZOOM_LIMITS.minAutomatic, fitZoom);
    const maxAbsoluteValue = Math.max(...nodes.flatMap(({ node }) => node.values.map(Math.abs))) || 1;
    return html`
      ${this.renderError()} ${this.hideControls ? nothing : this.#renderToolbar(tree, zoom, fitZoom)}
      <div class="viewport" tabindex="0" role="group" aria-label="Tree ${tree.index + 1}">
        <div class="extent" style="width: ${Math.floor(width * zoom)}px; height: ${height * zoom}px">
          <div class="canvas" style="width: ${width}px; scale: ${zoom}">
            <svg width=${width} height=${height} aria-hidden="true">${nodes.map((positioned) => this.#renderEdge(positioned))}</svg>
            ${repeat(
              nodes,
              ({ key }) => key,
              (positioned) => this.#renderNode(positioned, tree, maxAbsoluteValue),
            )}
          </div>
        </div>
      </div>
      ${path?.steps.length ? html`<ol aria-label="The row’s path">${path.steps.map(({ text }) => html`<li>${text}</li>`)}</ol>` : nothing}
    `;
  }
}

defineElement('tabboost-tree', TreeView);
