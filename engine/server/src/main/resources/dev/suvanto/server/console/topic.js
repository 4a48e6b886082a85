// One topic: its tabs, its partitions and its settings.

import { link } from './address.js';
import { get } from './api.js';
import { h } from './dom.js';
import { bytes, count, duration, most, rate, sum, UNKNOWN } from './format.js';
import { Grid } from './grid.js';
import { badge, card, facts, figures, meter, notice, quiet, tabs } from './parts.js';
import { survey } from './survey.js';
import { firstRecords, healthBadge, isCompacted, measure } from './topics.js';
import { Watch } from './watch.js';

/** `current` is the tab's segment of the address, or null for the first. */
export function topicTabs(name, current) {
  const topic = survey.answer?.topics?.find(each => each.name === name);
  const tab = (label, segment, fields) => [label, link(['topics', name, segment].filter(Boolean), fields), segment === current];
  const hasTable = current === 'table' || (topic && isCompacted(topic.settings));
  return tabs([tab('Partitions', null), tab('Records', 'records', firstRecords(topic)), hasTable && tab('Table', 'table'), tab('Settings', 'settings')]);
}

export function topicPage(fields, name) {
  const grid = new Grid();
  const watch = new Watch(async last => {
    const description = await get('topics', name);
    return { ...description, totals: measure(description, last?.totals) };
  });
  const view = ({ topic, partitions, totals }) => {
    const broken = partitions.find(partition => partition.error);
    const cold = sum(partitions, partition => partition.log?.coldBytes);
    return [
      broken && notice('bad', `Partition ${broken.index} cannot answer`, h('p', null, broken.error)),
      figures(
        ['Partitions', count(partitions.length), healthBadge(totals)],
        ['Replicas', count(totals.replicas), topic.settings.durability && `${topic.settings.durability} durability`],
        ['Offsets', count(totals.offsets), 'from the oldest to the end'],
        ['Rate', rate(totals.rate), 'new offsets'],
        ['Size', bytes(totals.size), cold ? bytes(cold) + ' in cold storage' : 'of one replica']),
      card('Partitions', grid.filterBox('Filter partitions'), table(grid, topic, partitions, cold > 0)),
    ];
  };
  return { name, watch, view, above: () => topicTabs(name, null) };
}

function table(grid, topic, partitions, anyCold) {
  const largest = most(partitions, p => p.log?.sizeBytes);
  const gravity = p => (p.error || p.log.coldMissing ? 2 : p.inSync.length < p.replicas.length ? 1 : 0);
  const number = (title, valueOf, cell = p => count(valueOf(p))) => ({ title, class: 'number', by: valueOf, cell });
  return grid.view(partitions.toSorted((a, b) => gravity(b) - gravity(a)), {
    key: p => p.index,
    text: p => `${p.index} ${p.error ?? ''}`,
    tone: p => [null, 'warn', 'bad'][gravity(p)],
    columns: [
      { title: 'Partition', by: p => p.index, cell: p => h('a.name', { href: link(['topics', topic.name, 'records'], { partition: p.index }) }, `${topic.name}-${p.index}`) },
      { title: 'State', by: p => -gravity(p), cell: state },
      { title: 'Leader', by: p => p.leader, cell: p => (p.leader < 0 ? 'None' : [`Node ${p.leader} `, quiet(`epoch ${p.leaderEpoch}`)]) },
      { title: 'Replicas', cell: replicas },
      number('Oldest', p => p.log?.startOffset),
      number('End', p => p.log?.endOffset),
      number('Snapshot up to', p => p.log?.snapshotEndOffset, p => (p.log?.snapshotEndOffset ? count(p.log.snapshotEndOffset) : quiet(UNKNOWN))),
      anyCold && number('Cold', p => p.log?.coldBytes, p => bytes(p.log?.coldBytes)),
      number('Size', p => p.log?.sizeBytes, p => meter(bytes(p.log?.sizeBytes), p.log?.sizeBytes, largest)),
    ].filter(Boolean),
  });
}

function state({ error, log, inSync, replicas }) {
  if (error) return h('span', { title: error }, badge('bad', 'Offline'));
  if (log.coldMissing) return badge('bad', 'Cold storage missing');
  if (inSync.length < replicas.length) return badge('warn', 'Under-replicated');
  return log.stableOffset < log.endOffset ? badge('busy', 'Transaction open at ' + count(log.stableOffset)) : badge('good', 'In sync');
}

function replicas({ replicas, inSync }) {
  return replicas.map(node => inSync.includes(node)
    ? h('span.chip.quiet', { title: `Node ${node} is in sync` }, node)
    : h('span.chip.bad', { title: `Node ${node} is out of sync` }, node));
}

export function settingsPage(fields, name) {
  const view = ({ topic }) => card('Settings', quiet('Id ', h('code', null, topic.id)),
    facts(Object.entries(topic.settings).map(([setting, value]) =>
      [h('code', null, setting), [h('code', null, value), ' ', quiet(inWords(setting, Number(value))), ' ', setting in topic.overrides && h('span.tag', null, 'stated')]])));
  return { name, watch: new Watch(() => get('topics', name)), view, above: () => topicTabs(name, 'settings') };
}

function inWords(setting, number) {
  if (number === -1 || number > Number.MAX_SAFE_INTEGER) return 'no limit';
  return number > 0 && (setting.endsWith('.ms') ? duration(number) : setting.endsWith('.bytes') && bytes(number));
}
