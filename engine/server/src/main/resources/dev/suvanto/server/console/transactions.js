// Unfinished transactions, the oldest first. Committed readers wait for them.

import { get } from './api.js';
import { h } from './dom.js';
import { duration, millisOf, plural, since, words } from './format.js';
import { Grid } from './grid.js';
import { badge, blank, card, command, quiet } from './parts.js';
import { Watch } from './watch.js';

const MOST_NAMED = 6;

export function transactionsPage() {
  const grid = new Grid();
  const view = ({ transactions }) => transactions.length
    ? card(plural(transactions.length, 'unfinished transaction'), grid.filterBox('Filter transactions'), table(grid, transactions),
        h('footer', null, h('span', null, 'Committed readers of these partitions wait. To end one now:'), command('transaction', 'abort', 'ID')))
    : card('Transactions', null, blank('good', 'No transaction is open', h('p', null, 'No reader is waiting for one.')));
  return { watch: new Watch(() => get('transactions')), view };
}

function table(grid, transactions) {
  const partitions = each => each.partitions.map(({ topic, partition }) => `${topic}-${partition}`);
  const started = each => Date.parse(each.started);
  return grid.view(transactions.toSorted((a, b) => started(a) - started(b)), {
    key: each => each.id,
    text: each => [each.id, ...partitions(each), ...each.groups].join(' '),
    columns: [
      { title: 'Id', by: each => each.id, cell: each => h('b.name', { title: each.id }, each.id) },
      { title: 'State', by: each => each.state, cell: each => badge('busy', words(each.state)) },
      { title: 'Partitions', class: 'prose', cell: each => some(partitions(each)) },
      { title: 'Groups', cell: each => some(each.groups) },
      { title: 'Began', class: 'number', by: started, cell: each => since(each.started) },
      { title: 'Times out after', class: 'number', cell: each => duration(millisOf(each.timeout)) },
    ],
  });
}

function some(names) {
  if (!names.length) return quiet('None');
  return [names.slice(0, MOST_NAMED).join(', '), names.length > MOST_NAMED && quiet(` and ${names.length - MOST_NAMED} more`)];
}
