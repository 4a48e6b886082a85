// Every group, those that are stuck first.

import { get } from './api.js';
import { h } from './dom.js';
import { count, most, plural, since } from './format.js';
import { Grid } from './grid.js';
import { blank, card, command, meter, named, quiet } from './parts.js';
import { waitBadge, waitWords } from './tones.js';
import { Watch } from './watch.js';

export function groupsPage() {
  const grid = new Grid();
  const view = ({ groups }) => groups.length
    ? card(plural(groups.length, 'group'), grid.filterBox('Filter groups'), groupTable(grid, groups))
    : card('Groups', null, blank('groups', 'No groups yet', h('p', null, 'A group appears when its first member joins. This makes one:'), command('consume', 'orders', '--group', 'first')));
  return { watch: new Watch(() => get('groups')), view };
}

/** Among those that are not stuck the order is by name, so that rows stay where they are. */
export function groupTable(grid, groups, limit = Infinity) {
  const greatest = most(groups, group => group.lag);
  return grid.view(groups.toSorted((a, b) => b.stuckPartitions - a.stuckPartitions).slice(0, limit), {
    key: group => group.name,
    text: group => group.name,
    tone: group => group.stuckPartitions && 'bad',
    columns: [
      { title: 'Group', by: group => group.name, cell: group => named('groups', group.name) },
      { title: 'State', by: group => -group.stuckPartitions, cell: ({ worst }) => (worst ? waitBadge(worst) : quiet('No partitions')) },
      { title: 'Waiting on', class: 'prose', cell: waiting },
      { title: 'Members', class: 'number', by: group => group.members, cell: group => count(group.members) },
      { title: 'Stuck', class: 'number', by: group => group.stuckPartitions, cell: group => `${count(group.stuckPartitions)} of ${count(group.partitions)}` },
      { title: 'Last progress', class: 'number', by: group => Date.parse(lastProgress(group)) || null, cell: group => since(lastProgress(group)) },
      { title: 'Lag', class: 'number', by: group => group.lag, cell: group => meter(count(group.lag), group.lag, greatest, group.stuckPartitions && 'bad') },
    ],
  });
}

function waiting({ worst }) {
  return worst && h('span.clamped', { title: worst.waitingOn }, waitWords(worst));
}

/** Partitions that go on must not hide how long one has stood still. */
function lastProgress(group) {
  return (group.stuckPartitions ? group.worst : group).lastProgress;
}
