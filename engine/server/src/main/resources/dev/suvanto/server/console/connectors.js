// Database connectors, and mirrors.

import { get } from './api.js';
import { h } from './dom.js';
import { count, words } from './format.js';
import { Grid } from './grid.js';
import { badge, blank, card, command, named, quiet } from './parts.js';
import { connectorTone } from './tones.js';
import { Watch } from './watch.js';

export function connectorsPage() {
  const [connectorGrid, mirrorGrid] = [new Grid(), new Grid()];
  const view = ([{ connectors }, { mirrors }]) => [
    card('Databases', null, connectors.length
      ? table(connectorGrid, connectors, route, { title: 'Instances', class: 'number', cell: each => count(each.members) })
      : blank('connectors', 'No connectors', h('p', null, 'A sink writes a topic to a PostgreSQL table, and a capture goes the other way.'), command('sql', 'sink', 'TOPIC', '--url', 'JDBC', '--table', 'TABLE'))),
    card('Mirrors', null, mirrors.length
      ? table(mirrorGrid, mirrors, each => [quiet('from '), each.from], { title: 'Partitions', class: 'number', cell: each => count(each.partitions) })
      : blank('transactions', 'No mirrors', h('p', null, 'A mirror copies topics and groups from Kafka, or from another cluster.'), h('code.command', null, 'suvanto mirror --help'))),
  ];
  return { watch: new Watch(() => Promise.all([get('connectors'), get('mirrors')])), view };
}

function route({ kind, topic, table, database }) {
  const ends = [named('topics', topic), h('span.name', null, table)];
  if (kind !== 'sink') ends.reverse();
  return [ends[0], quiet(' → '), ends[1], h('div.muted', null, database)];
}

function table(grid, all, copies, sizeColumn) {
  return grid.view(all, {
    key: each => each.name,
    tone: each => each.problem && connectorTone(each),
    columns: [
      { title: 'Name', by: each => each.name, cell: each => [h('b.name', null, each.name), each.kind && h('span.tag', null, each.kind)] },
      { title: 'State', by: each => each.state, cell: each => badge(connectorTone(each), words(each.state)) },
      { title: 'Copies', cell: copies },
      { title: 'Problem', class: 'prose', cell: each => each.problem ?? quiet('None') },
      sizeColumn,
      { title: 'Records', class: 'number', by: each => each.records, cell: each => count(each.records) },
      { title: 'Lag', class: 'number', by: each => each.lag, cell: each => count(each.lag) },
    ],
  });
}
