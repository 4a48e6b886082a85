// The cluster's nodes, and the disk and heap of the one that serves this page.

import { get } from './api.js';
import { h } from './dom.js';
import { bytes, count, most, plural, UNKNOWN, words } from './format.js';
import { Grid } from './grid.js';
import { badge, card, figures, meter, quiet } from './parts.js';
import { samples } from './samples.js';
import { Watch } from './watch.js';

const TONES = { UP: 'good', STOPPING: 'warn', UNREACHABLE: 'bad' };

export function nodesPage() {
  const grid = new Grid();
  const view = ({ nodes }) => [
    samples.answer && thisNode(samples.answer.at(-1)),
    card(plural(nodes.length, 'node'), nodes.length < 3 && quiet('Failover takes three'), table(grid, nodes)),
  ];
  return { watch: new Watch(() => get('nodes')), view };
}

function thisNode(now) {
  return figures(
    ['This node', words(now.health), location.host, now.health !== 'READY' && 'bad'],
    ['Stored', bytes(now.sizeBytes), 'in its replicas'],
    ['Disk free', bytes(now.diskFreeBytes), 'of ' + bytes(now.diskTotalBytes)],
    ['Heap used', bytes(now.heapUsedBytes), 'of ' + bytes(now.heapMaxBytes)]);
}

function table(grid, nodes) {
  const greatest = most(nodes, node => node.replicas);
  const roles = node => [node.voter && 'voter', node.stores && 'storage'].filter(Boolean).join(', ') || 'client';
  return grid.view(nodes, {
    key: node => node.id,
    tone: node => node.state === 'UNREACHABLE' && 'bad',
    columns: [
      { title: 'Node', by: node => node.id, cell: node => h('b', null, `Node ${node.id}`) },
      { title: 'State', by: node => node.state, cell: node => [badge(TONES[node.state], words(node.state)), node.draining && badge('warn', 'Draining')] },
      { title: 'Address', cell: node => (node.address ? h('code', null, node.address) : quiet(UNKNOWN)) },
      { title: 'Rack', by: node => node.rack ?? '', cell: node => node.rack ?? quiet(UNKNOWN) },
      { title: 'Roles', cell: roles },
      { title: 'Leads', class: 'number', by: node => node.leaders, cell: node => meter(count(node.leaders), node.leaders, greatest) },
      { title: 'Replicas', class: 'number', by: node => node.replicas, cell: node => meter(count(node.replicas), node.replicas, greatest) },
    ],
  });
}
