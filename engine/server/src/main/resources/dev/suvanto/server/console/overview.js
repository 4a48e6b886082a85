// Is it healthy? The verdict, the totals, and this node's live charts.

import { link } from './address.js';
import { chart } from './chart.js';
import { h } from './dom.js';
import { brief, bytes, count, duration, plural, rate, sum, UNKNOWN } from './format.js';
import { Grid } from './grid.js';
import { groupTable } from './groups.js';
import { blank, card, command, figures, notice } from './parts.js';
import { samples } from './samples.js';
import { survey } from './survey.js';
import { verdict } from './verdict.js';

const MOST_FINDINGS = 8;
const MOST_GROUPS = 6;

export function overviewPage() {
  const grid = new Grid();
  const view = found => [
    h('div', { key: 'verdict' }, summary(verdict())),
    totals(found, samples.answer?.at(-1)),
    samples.answer && found.nodes?.length > 1 && h('p.muted', null, `The charts are of the node at ${location.host}.`),
    samples.answer && charts(samples.answer),
    found.groups?.length > 0 && card('Groups', h('a', { href: link(['groups']) }, 'All groups'), groupTable(grid, found.groups, MOST_GROUPS)),
    found.topics?.length === 0 && card('Topics', null, blank('topics', 'No topics yet', command('topic', 'create', 'orders'))),
  ];
  return { watch: survey, view };
}

function summary({ tone, label, findings, hidden }) {
  if (tone === 'good') {
    return notice('good', 'Everything is healthy', h('p.muted', null, 'Every node answers, every partition is in sync, and no group, pipeline or connector is stuck.'));
  }
  if (hidden) return notice('quiet', label, h('p.muted', null, `You may not see the ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(hidden)}, so they are not checked.`));
  return findings.length > 0 && notice(tone, plural(findings.length, 'problem needs', 'problems need') + ' attention',
    h('ul.findings', null,
      findings.slice(0, MOST_FINDINGS).map(({ title, detail, target }) =>
        h('li', { 'data-row': true, tabindex: -1 },
          h('div', null, h('a', { href: target }, title), h('p', null, detail)),
          target && h('a.button', { href: target, tabindex: -1 }, 'Inspect'))),
      findings.length > MOST_FINDINGS && h('li.muted', null, `And ${count(findings.length - MOST_FINDINGS)} more. The side bar counts them.`)));
}

function totals({ nodes, topics, groups, pipelines }, now) {
  const up = nodes?.filter(node => node.state === 'UP').length;
  const stuck = groups?.filter(group => group.stuckPartitions).length;
  return figures(
    ['Nodes up', nodes ? `${up} of ${nodes.length}` : UNKNOWN, nodes && plural(nodes.filter(node => node.voter).length, 'voter'), up < nodes?.length && 'bad'],
    ['Topics', count(topics?.length), topics && plural(sum(topics, topic => topic.partitionCount), 'partition')],
    ['Groups', count(groups?.length), groups && `${stuck ? count(stuck) : 'none'} stuck`],
    ['Pipelines', count(pipelines?.length), pipelines && rate(sum(pipelines, each => each.recordsPerSecond)) + ' read'],
    ['Stored here', bytes(now?.sizeBytes), now && bytes(now.diskFreeBytes) + ' free']);
}

function charts(points) {
  return h('div.charts', { key: 'charts' },
    chart('Records', points, rate, [['In', p => p.recordsIn], ['Out', p => p.recordsOut]]),
    chart('Bytes a second', points, bytes, [['In', p => p.bytesIn], ['Out', p => p.bytesOut]], 1024),
    chart('Lag', points, brief, [['Records', p => p.lag]]),
    chart('Write latency', points, duration, [['Mean', p => p.writeMs]]),
    chart('Errors', points, rate, [['All', p => p.errorRate]]),
    chart('Heap', points, bytes, [['Used', p => p.heapUsedBytes]], 1024));
}
