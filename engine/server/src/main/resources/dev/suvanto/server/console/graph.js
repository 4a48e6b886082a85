// A pipeline drawn as its steps, with each input's rate, lag and watermark.

import { link } from './address.js';
import { h } from './dom.js';
import { brief, rate, sum, wholeSum } from './format.js';
import { icon } from './icons.js';
import { layOut } from './layout.js';
import { briefly, leastWatermark } from './watermark.js';

const WIDTH = 212;
const HEIGHT = 48;
const INPUT_HEIGHT = 84;
const HEAD = 6;

/** `rateOf` gives how fast the offsets in a topic are rising. */
export function graph({ name, graph: { steps }, tasks }, rateOf) {
  const reads = step => ['STREAM', 'TABLE', 'REPARTITION'].includes(step.kind);
  const { width, height, nodes, edges } = layOut(
    steps.map((step, id) => ({ id, step, width: WIDTH, height: reads(step) ? INPUT_HEIGHT : HEIGHT })),
    steps.flatMap((step, to) => step.inputs.map(input => ({ from: input.step, to }))));
  return h('div.canvas', { tabindex: 0, role: 'group', 'aria-label': "The pipeline's steps" },
    h('div.graph', { style: { width: width + 'px', height: height + 'px' } },
      h('svg', { width, height, 'aria-hidden': true }, edges.map(edge)),
      nodes.map(node => box(node, name, reads(node.step) && reading(node.step, tasks, rateOf)))));
}

/** A task counts its records as one, so where it has several inputs their offsets must tell. */
function reading({ topic }, tasks, rateOf) {
  const readers = tasks.filter(task => task.inputs.some(input => input.topic === topic));
  const inputs = readers.flatMap(task => task.inputs.filter(input => input.topic === topic));
  const shared = readers.some(task => task.inputs.length > 1);
  return {
    stopped: readers.some(task => task.problem),
    lines: [
      `${rate(shared ? rateOf(topic) : sum(readers, task => task.recordsPerSecond))} · lag ${brief(wholeSum(inputs, input => input.lag))}`,
      'watermark ' + briefly(leastWatermark(inputs)),
    ],
  };
}

function box({ step, x, y, width, height }, pipeline, read) {
  const [store] = step.stores;
  const href = step.topic ? link(['topics', step.topic]) : store && link(['pipelines', pipeline, 'stores', store]);
  const style = { left: x + 'px', top: y + 'px', width: width + 'px', height: height + 'px' };
  const tone = read?.stopped ? 'bad' : step.topic ? 'busy' : store && 'line1';
  return h(href ? 'a.step' : 'div.step', { href, style, class: tone, title: `${step.name}: ${step.doing}` },
    icon(step.kind === 'REPARTITION' ? 'transactions' : step.topic ? 'topics' : store ? 'store' : 'step'),
    h('div', null, h('b', null, step.name), h('small', null, step.doing), read && read.lines.map(line => h('small.live', null, line))));
}

function edge({ points }) {
  const [x, y] = points.at(-1);
  const back = Math.sign(points.at(-2)[1] - y) * HEAD;
  const passed = [...points.slice(0, -1), [x, y + back]];
  const curves = passed.slice(1).map(([toX, toY], i) => {
    const [fromX, fromY] = passed[i];
    const middle = (fromY + toY) / 2;
    return `C${fromX} ${middle} ${toX} ${middle} ${toX} ${toY}`;
  });
  return [
    h('path.edge', { d: `M${passed[0].join(' ')}${curves.join('')}` }),
    h('path.head', { d: `M${x} ${y}l-4 ${back}h8z` }),
  ];
}
