// One pipeline: its graph and its tasks.

import { link } from './address.js';
import { get, now } from './api.js';
import { chart } from './chart.js';
import { h } from './dom.js';
import { count, plural, rate, sum, UNKNOWN, wholeSum } from './format.js';
import { graph } from './graph.js';
import { Grid } from './grid.js';
import { perSecond, withPoint } from './history.js';
import { card, figures, notice, tabs } from './parts.js';
import { survey } from './survey.js';
import { pipelineBadge, taskBadge } from './tones.js';
import { Watch } from './watch.js';
import { age, briefly, fully, leastWatermark } from './watermark.js';

/** `current` is the store whose tab is open, or null. */
export function pipelineTabs(name, current) {
  const stores = survey.answer?.pipelines?.find(each => each.name === name)?.graph.stores ?? [];
  return tabs([
    ['Graph and tasks', link(['pipelines', name]), current === null],
    ...stores.map(store => [`Store ${store.name}`, link(['pipelines', name, 'stores', store.name]), current === store.name]),
  ]);
}

export function pipelinePage(fields, name) {
  const grid = new Grid();
  const watch = new Watch(async last => {
    const status = await get('pipelines', name);
    const inputs = Map.groupBy(status.tasks.flatMap(task => task.inputs), input => input.topic);
    const offsets = new Map([...inputs].map(([topic, all]) => [topic, sum(all, input => input.offset)]));
    return { ...status, points: withPoint(last?.points ?? [], { at: now(), rate: status.recordsPerSecond, offsets }) };
  });
  const view = status => [
    status.problems.length > 0 && notice('bad', plural(status.problems.length, 'task has', 'tasks have') + ' stopped', h('p', null, status.problems[0])),
    totals(status),
    h('div.flow', { key: 'flow' },
      card('Graph', null, graph(status, topic => perSecond(status.points.at(-2), status.points.at(-1), point => point.offsets?.get(topic)))),
      h('div.stack', null,
        chart('Records', status.points, rate, [['Read', point => point.rate]]),
        card('Tasks', grid.filterBox('Filter tasks'), table(grid, status)))),
  ];
  return { name, watch, view, above: () => pipelineTabs(name, null) };
}

function totals(status) {
  const { name, tasks, recordsPerSecond, lag, late, lateTopic } = status;
  const watermark = leastWatermark([status]);
  return figures(
    ['Tasks', count(tasks.length), pipelineBadge(status)],
    ['Rate', rate(recordsPerSecond), plural(sum(tasks, task => task.failed), 'record') + ' skipped'],
    ['Lag', count(lag), h('a', { href: link(['groups', 'pipeline.' + name]) }, 'Show its group')],
    ['Watermark (UTC)', h('span', { title: fully(watermark) }, briefly(watermark)), watermark === null ? 'none yet' : age(watermark)],
    ['Late records', count(late), late ? h('a', { href: link(['topics', lateTopic, 'records']) }, 'Show them') : 'none so far', late > 0 && 'warn']);
}

function table(grid, { name: pipeline, tasks }) {
  const name = task => `${task.section.replace(`pipeline.${pipeline}.`, '')}-${task.partition}`;
  const lag = task => wholeSum(task.inputs, input => input.lag);
  const watermark = task => leastWatermark([task]);
  return grid.view(tasks.toSorted((a, b) => Boolean(b.problem) - Boolean(a.problem)), {
    key: name,
    text: task => `${name(task)} ${task.state}`,
    tone: task => task.problem && 'bad',
    columns: [
      { title: 'Task', by: name, cell: task => h('span.name.narrow', { title: name(task) }, name(task)) },
      { title: 'State', by: task => task.state, cell: task => h('span', { title: task.problem }, taskBadge(task)) },
      { title: 'Node', class: 'number', by: task => task.node, cell: task => h('span', { title: `Standbys: ${task.standbyNodes.join(', ') || 'none'}` }, task.node ?? UNKNOWN) },
      { title: 'Rate', class: 'number', by: task => task.recordsPerSecond, cell: task => rate(task.recordsPerSecond) },
      { title: 'Lag', class: 'number', by: lag, cell: task => count(lag(task)) },
      { title: 'Watermark', class: 'number', by: watermark, cell: task => h('span', { title: fully(watermark(task)) }, briefly(watermark(task))) },
    ],
  });
}
