// Every topic, with its health and size.

import { link } from './address.js';
import { forEach, get } from './api.js';
import { h } from './dom.js';
import { bytes, count, most, plural, rate, sum } from './format.js';
import { Grid } from './grid.js';
import { perSecond } from './history.js';
import { badge, blank, card, command, meter, named, quiet } from './parts.js';
import { redraw } from './screen.js';
import { Watch } from './watch.js';

/** The API reads no more partitions than this together. */
const MOST_MERGED = 1024;

/** Of the topics that are out of view, this many are described again at a time. */
const UNSEEN_AT_ONCE = 50;

/** The fields with which a topic's records open. */
export function firstRecords(topic) {
  return { partition: topic?.partitionCount > MOST_MERGED ? 0 : null };
}

/** The totals of a topic's description. */
export function measure({ partitions }, before) {
  const logs = partitions.flatMap(partition => partition.log ?? []);
  const now = {
    at: performance.now(),
    size: sum(logs, log => log.sizeBytes),
    offsets: sum(logs, log => log.endOffset - log.startOffset),
    end: sum(logs, log => log.endOffset),
    offline: partitions.length - logs.length,
    coldMissing: logs.some(log => log.coldMissing),
    short: partitions.filter(partition => partition.inSync.length < partition.replicas.length).length,
    replicas: most(partitions, partition => partition.replicas.length),
  };
  return { ...now, rate: now.offline === before?.offline ? perSecond(before, now, each => each.end) : null };
}

export function healthBadge({ offline, coldMissing, short }) {
  if (offline) return badge('bad', count(offline) + ' offline');
  if (coldMissing) return badge('bad', 'Cold storage missing');
  return short ? badge('warn', count(short) + ' under-replicated') : badge('good', 'In sync');
}

export function topicsPage() {
  const grid = new Grid();
  const measures = new Map();
  let measuring;
  // The list is shown at once, and a thousand topics' sizes fill in behind it.
  const measureAll = (last, self) => forEach(due(watch.answer ?? [], grid.shown, measures), async name => {
    if (self.ended || watch.failure) return;
    measures.set(name, await get('topics', name).then(description => measure(description, measures.get(name)), failure => ({ failure, at: performance.now() })));
    if (measures.size % 50 === 0) redraw();
  });
  const watch = new Watch(async () => (await get('topics')).topics);
  const view = topics => {
    measuring ??= new Watch(measureAll);
    const rows = topics.map(topic => ({ ...topic, ...measures.get(topic.name) }));
    return rows.length
      ? card(plural(rows.length, 'topic'), grid.filterBox('Filter topics'), table(grid, rows))
      : card('Topics', null, blank('topics', 'No topics yet', h('p', null, 'An application creates a topic by using it. So does this:'), command('topic', 'create', 'orders')));
  };
  return { watch, view };
}

/** The topics in view, those never described, and the few others that have waited longest. */
function due(topics, shown, measures) {
  const inView = new Set(shown.map(row => row.name));
  const others = topics.map(topic => topic.name).filter(name => !inView.has(name));
  const known = others.filter(name => measures.has(name)).sort((a, b) => measures.get(a).at - measures.get(b).at);
  return [...inView, ...others.filter(name => !measures.has(name)), ...known.slice(0, UNSEEN_AT_ONCE)];
}

function table(grid, rows) {
  const largest = most(rows, row => row.size);
  const gravity = row => (row.offline || row.coldMissing ? 2 : row.short || row.failure ? 1 : 0);
  return grid.view(rows.toSorted((a, b) => gravity(b) - gravity(a)), {
    key: row => row.name,
    text: row => row.name,
    tone: row => [null, 'warn', 'bad'][gravity(row)],
    columns: [
      { title: 'Topic', by: row => row.name, cell: row => [named('topics', row.name), tags(row.settings)] },
      { title: 'Health', by: row => -gravity(row), cell: row => (row.failure ? h('span', { title: row.failure.message }, badge('warn', 'Unknown')) : row.at ? healthBadge(row) : quiet('Checking')) },
      { title: 'Partitions', class: 'number', by: row => row.partitionCount, cell: row => count(row.partitionCount) },
      { title: 'Replicas', class: 'number', by: row => row.replicas, cell: row => count(row.replicas) },
      { title: 'Offsets', class: 'number', by: row => row.offsets, cell: row => count(row.offsets) },
      { title: 'Rate', class: 'number', by: row => row.rate, cell: row => rate(row.rate) },
      { title: 'Size', class: 'number', by: row => row.size, cell: row => meter(bytes(row.size), row.size, largest) },
      { title: 'Browse', class: 'number', cell: row => h('a', { href: link(['topics', row.name, 'records'], firstRecords(row)) }, 'Records') },
    ],
  });
}

export function isCompacted(settings) {
  return settings['cleanup.policy']?.includes('compact') ?? false;
}

function tags(settings) {
  return [isCompacted(settings) && 'compacted', settings.durability === 'memory' && 'memory'].filter(Boolean).map(tag => h('span.tag', null, tag));
}
