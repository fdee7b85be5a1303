import { type HierarchyPointNode, hierarchy, tree } from 'd3-hierarchy';
import type { TreeNode } from 'tabboost';

export const NODE_SIZE = { width: 156, height: 50 };
export const LEAF_WIDTH = 100;
const NODE_GAP = { horizontal: 12, vertical: 40 };
const PADDING = 16;

export interface PositionedNode {
  /** The path from the root, such as "ynn" (y is left, n is right). Stable across renders. */
  key: string;
  node: TreeNode;
  /** The center of the top edge, in pixels. */
  x: number;
  y: number;
  parent?: { x: number; y: number };
}

interface KeyedNode {
  key: string;
  node: TreeNode;
}

function getNodeWidth({ data }: { data: KeyedNode }): number {
  return data.node.kind === 'leaf' ? LEAF_WIDTH : NODE_SIZE.width;
}

/** Positions the nodes whose ancestors are all expanded. The result is in pre-order. */
export function computeTreeLayout(
  root: TreeNode,
  isExpanded: (key: string) => boolean,
): { nodes: PositionedNode[]; width: number; height: number } {
  const rootNode = hierarchy<KeyedNode>({ key: '', node: root }, ({ key, node }) =>
    node.kind === 'split' && isExpanded(key)
      ? [
          { key: `${key}y`, node: node.left },
          { key: `${key}n`, node: node.right },
        ]
      : undefined,
  );
  const layoutNodes: HierarchyPointNode<KeyedNode>[] = [];
  tree<KeyedNode>()
    .nodeSize([1, NODE_SIZE.height + NODE_GAP.vertical])
    .separation((a, b) => (getNodeWidth(a) + getNodeWidth(b)) / 2 + NODE_GAP.horizontal)(rootNode)
    .eachBefore((layoutNode) => layoutNodes.push(layoutNode));
  const left =
    Math.min(...layoutNodes.map((layoutNode) => layoutNode.x - getNodeWidth(layoutNode) / 2)) - PADDING;
  const translatePoint = ({ x, y }: { x: number; y: number }): { x: number; y: number } => ({
    x: x - left,
    y: y + PADDING,
  });
  return {
    nodes: layoutNodes.map((layoutNode) => ({
      ...layoutNode.data,
      ...translatePoint(layoutNode),
      parent: layoutNode.parent ? translatePoint(layoutNode.parent) : undefined,
    })),
    width:
      Math.max(...layoutNodes.map((layoutNode) => layoutNode.x + getNodeWidth(layoutNode) / 2)) -
      left +
      PADDING,
    height: Math.max(...layoutNodes.map(({ y }) => y)) + NODE_SIZE.height + 2 * PADDING,
  };
}
