// One group: why it is stuck, if it is, and what each partition is waiting on.

import { link } from './address.js';
import { get, now, read } from './api.js';
import { chart } from './chart.js';
import { h } from './dom.js';
import { keyLine, valueLine } from './entries.js';
import { brief, count, duration, most, plural, rate, since, sum, time, UNKNOWN } from './format.js';
import { Grid } from './grid.js';
import { perSecond, withPoint } from './history.js';
import { blank, card, figures, meter, named, notice, quiet } from './parts.js';
import { partitionName, waitBadge, waitWords } from './tones.js';
import { Watch } from './watch.js';

/** Commits come in steps, so the rate of progress is taken over several answers. */
const RATE_POINTS = 5;

export function groupPage(fields, name) {
  const [partitionGrid, memberGrid, evictionGrid] = [new Grid(), new Grid(), new Grid()];
  const view = ({ members, partitions, evictions, causes, record, points }) => {
    const owners = new Map(members.map(member => [member.id, member.name]));
    return [
      causes.length > 0 && h('div.stack', null, causes.map((stuck, i) => diagnosis(stuck, owners, i === 0 && record))),
      totals(members, partitions, points),
      card('Partitions', partitionGrid.filterBox('Filter partitions'),
        partitions.length ? partitionTable(partitionGrid, partitions, owners) : blank('topics', 'It has no partitions', h('p', null, 'It reads no topic, and has a position in none.'))),
      h('div.pair', { key: 'more' },
        card('Members', null, members.length ? memberTable(memberGrid, members) : blank('groups', 'No members', h('p', null, 'Its positions are kept for the next one that joins.'))),
        chart('Lag', points, brief, [['Records', point => point.lag]])),
      evictions.length > 0 && card('Evicted members', null, evictionTable(evictionGrid, evictions)),
    ];
  };
  return { name, watch: new Watch(last => load(name, last)), view };
}

async function load(name, last) {
  const group = await get('groups', name);
  const stuck = group.partitions.filter(partition => partition.stuck);
  const causes = [...Map.groupBy(stuck, partition => partition.state).values()];
  const point = { at: now(), lag: sum(group.partitions, p => p.lag), committed: sum(group.partitions, p => p.committedOffset) };
  return { ...group, causes, record: await recordOf(stuck[0]), points: withPoint(last?.points ?? [], point) };
}

/** The diagnosis stands without the record, which the caller may not be allowed to read. */
async function recordOf(stuck) {
  if (typeof stuck?.atOffset !== 'number') return null;
  const fields = { partition: stuck.index, from: 'offset:' + stuck.atOffset, limit: 1, cutAt: 2000 };
  const page = await read(['topics', stuck.topic, 'records'], fields).catch(() => null);
  return page?.records.find(record => record.offset === stuck.atOffset);
}

function recordsLink({ topic, index, atOffset, committedOffset }) {
  const at = atOffset ?? committedOffset;
  return link(['topics', topic, 'records'], { partition: index, start: at === null ? 'oldest' : 'offset', at });
}

/** For partitions that are stuck in the same way. */
function diagnosis([first, ...others], owners, record) {
  const where = partitionName(first) + (others.length ? ' and ' + plural(others.length, 'other partition') : '');
  const known = [
    first.owner && `Held by ${owners.get(first.owner) ?? first.owner}`,
    first.since && `Waiting for ${duration(Math.max(0, now() - new Date(first.since)))}`,
    first.lag !== null && `${plural(first.lag, 'record')} behind`,
  ];
  return notice('bad', 'Stuck on ' + where,
    h('p', null, first.waitingOn),
    record && h('div.evidence', null, quiet(`Offset ${count(record.offset)} · `), keyLine(record), quiet(' → '), valueLine(record)),
    h('div.actions', null,
      first.state === 'OPEN_TRANSACTION' || first.state === 'STAGED_POSITION'
        ? h('a.button', { href: link(['transactions']) }, 'Show transactions')
        : h('a.button', { href: recordsLink(first) }, 'Show the record'),
      h('a.button', { href: link(['topics', first.topic]) }, 'Show the topic'),
      quiet(known.filter(Boolean).join(' · '))));
}

function totals(members, partitions, points) {
  const stuck = partitions.filter(partition => partition.stuck).length;
  const topics = [...new Set(partitions.map(partition => partition.topic))];
  const unreached = partitions.filter(partition => partition.lag === null).length;
  return figures(
    ['Stuck', `${count(stuck)} of ${count(partitions.length)}`, 'partitions', stuck > 0 && 'bad'],
    ['Lag', count(points.at(-1).lag), unreached ? `without ${plural(unreached, 'partition')} out of reach` : 'records'],
    ['Progress', rate(perSecond(points.slice(-RATE_POINTS)[0], points.at(-1), point => point.committed)), 'offsets committed'],
    ['Members', count(members.length), plural(partitions.filter(partition => partition.owner).length, 'partition') + ' held'],
    ['Topics', count(topics.length), topics.length > 0 && [named('topics', topics[0]), topics.length > 1 && ' and more']]);
}

function partitionTable(grid, partitions, owners) {
  const greatest = most(partitions, p => p.lag);
  const owner = p => owners.get(p.owner) ?? p.owner ?? '';
  return grid.view(partitions.toSorted((a, b) => b.stuck - a.stuck), {
    key: partitionName,
    text: p => `${partitionName(p)} ${owner(p)} ${p.state} ${p.waitingOn}`,
    tone: p => p.stuck && 'bad',
    columns: [
      { title: 'Partition', by: partitionName, cell: p => h('a.name', { href: recordsLink(p) }, partitionName(p)) },
      { title: 'Owner', by: owner, cell: p => (p.owner ? h('span.name', { title: p.owner }, owner(p)) : quiet(UNKNOWN)) },
      { title: 'State', by: p => p.state, cell: waitBadge },
      { title: 'Waiting on', class: 'prose', cell: waitWords },
      { title: 'Committed', class: 'number', by: p => p.committedOffset, cell: p => count(p.committedOffset) },
      { title: 'Last progress', class: 'number', by: p => Date.parse(p.lastProgress) || null, cell: p => since(p.lastProgress) },
      { title: 'Lag', class: 'number', by: p => p.lag, cell: p => meter(count(p.lag), p.lag, greatest, p.stuck && 'bad') },
    ],
  });
}

function memberTable(grid, members) {
  return grid.view(members, {
    key: member => member.id,
    columns: [
      { title: 'Name', by: member => member.name, cell: member => h('span.name', { title: member.name }, member.name) },
      { title: 'Id', cell: member => h('code.name.muted', { title: member.id }, member.id) },
      { title: 'Partitions', class: 'number', by: member => member.partitionCount, cell: member => count(member.partitionCount) },
    ],
  });
}

function evictionTable(grid, evictions) {
  return grid.view(evictions.toReversed(), {
    key: each => each.at + each.memberId,
    columns: [
      { title: 'Member', cell: each => h('span.name', { title: each.memberId }, each.memberName) },
      { title: 'Time (UTC)', cell: each => time(each.at) },
      { title: 'Why', class: 'prose', cell: each => each.why },
    ],
  });
}
