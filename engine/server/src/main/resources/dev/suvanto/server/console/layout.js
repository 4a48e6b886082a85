// Places a directed graph in rows, so that its edges run downwards and seldom cross.

const ROW_GAP = 26;
const COLUMN_GAP = 24;
const SWEEPS = 4;

/**
 * Nodes have an id, a width and a height, and edges a `from` and a `to`. Gives each node with the
 * x and y of its corner, each edge with the points that it passes, and the size of the whole. An
 * edge that closes a cycle is laid out as if it ran the other way, and keeps its direction.
 */
export function layOut(nodes, edges) {
  const boxes = new Map(nodes.map(node => [node.id, { ...node, above: [], below: [] }]));
  const order = inFlowOrder(nodes, edges);
  const links = edges.filter(edge => edge.from !== edge.to).map(edge => {
    const backwards = order.get(edge.from) > order.get(edge.to);
    const [upper, lower] = backwards ? [edge.to, edge.from] : [edge.from, edge.to];
    return { edge, backwards, upper: boxes.get(upper), lower: boxes.get(lower) };
  });
  assignRows([...order.keys()].map(id => boxes.get(id)), links);
  const rows = [];
  const enter = box => (rows[box.row] ??= []).push(box);
  boxes.forEach(enter);
  const chains = links.map(({ upper, lower }) => chain(upper, lower, enter));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    rows.forEach(row => arrange(row, box => box.above));
    rows.toReversed().forEach(row => arrange(row, box => box.below));
  }
  rows.forEach(row => arrange(row, box => box.above));
  const size = settle(rows);
  const routed = links.map(({ edge, backwards }, i) => {
    const points = chains[i].flatMap(box => [[box.centre, box.y], [box.centre, box.y + box.height]]).slice(1, -1);
    return { ...edge, points: backwards ? points.reverse() : points };
  });
  return { ...size, nodes: [...boxes.values()], edges: routed };
}

/** Each id with its place in an order that only the edges that close a cycle go against. */
function inFlowOrder(nodes, edges) {
  const leaving = Map.groupBy(edges, edge => edge.from);
  const seen = new Set();
  const finished = [];
  const visit = id => {
    if (seen.has(id)) return;
    seen.add(id);
    leaving.get(id)?.forEach(edge => visit(edge.to));
    finished.push(id);
  };
  nodes.forEach(node => visit(node.id));
  return new Map(finished.reverse().map((id, place) => [id, place]));
}

/** A box goes below all that feed it, and then a branch sinks to just above what it feeds. */
function assignRows(inOrder, links) {
  const entering = Map.groupBy(links, link => link.lower);
  const leaving = Map.groupBy(links, link => link.upper);
  for (const box of inOrder) box.row = Math.max(0, ...(entering.get(box) ?? []).map(link => link.upper.row + 1));
  for (const box of inOrder.toReversed()) {
    if (leaving.has(box)) box.row = Math.min(...leaving.get(box).map(link => link.lower.row)) - 1;
  }
}

/** A long edge gets a box of no width in each row that it crosses, which keeps its lane free. */
function chain(upper, lower, enter) {
  const boxes = [upper];
  for (let row = upper.row + 1; row < lower.row; row++) {
    boxes.push({ row, width: 0, height: 0, above: [], below: [] });
    enter(boxes.at(-1));
  }
  boxes.push(lower);
  boxes.slice(1).forEach((box, i) => {
    box.above.push(boxes[i]);
    boxes[i].below.push(box);
  });
  return boxes;
}

/** Puts each box as near the middle of its neighbours as the others in its row allow. */
function arrange(row, neighboursOf) {
  for (const box of row) {
    const neighbours = neighboursOf(box);
    box.wish = neighbours.length ? mean(neighbours.map(each => each.centre)) : (box.centre ?? 0);
  }
  row.sort((a, b) => a.wish - b.wish);
  const blocks = [];
  for (const box of row) {
    let block = packed([box]);
    while (blocks.length && blocks.at(-1).right + COLUMN_GAP > block.left) block = packed([...blocks.pop().boxes, ...block.boxes]);
    blocks.push(block);
  }
}

/** Sets boxes side by side, where they miss their wishes the least. */
function packed(boxes) {
  let width = -COLUMN_GAP;
  const offsets = boxes.map(box => (width += COLUMN_GAP + box.width) - box.width / 2);
  const left = mean(boxes.map((box, i) => box.wish - offsets[i]));
  boxes.forEach((box, i) => (box.centre = left + offsets[i]));
  return { boxes, left, right: left + width };
}

/** Moves everything to the origin, and gives the rows their heights. */
function settle(rows) {
  const all = rows.flat();
  const left = Math.min(...all.map(box => box.centre - box.width / 2));
  let top = 0;
  rows.forEach(row => {
    const height = Math.max(...row.map(box => box.height));
    for (const box of row) {
      box.height ||= height;
      box.centre = Math.round(box.centre - left);
      box.x = box.centre - box.width / 2;
      box.y = top + (height - box.height) / 2;
    }
    top += height + ROW_GAP;
  });
  return { width: Math.max(0, ...all.map(box => box.x + box.width)), height: Math.max(0, top - ROW_GAP) };
}

function mean(values) {
  return values.reduce((total, value) => total + value, 0) / values.length;
}
