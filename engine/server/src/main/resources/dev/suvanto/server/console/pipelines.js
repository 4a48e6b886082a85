// Every pipeline.

import { h } from './dom.js';
import { count, most, plural, rate } from './format.js';
import { Grid } from './grid.js';
import { blank, card, meter, named } from './parts.js';
import { allPipelines } from './survey.js';
import { pipelineBadge } from './tones.js';
import { Watch } from './watch.js';
import { fully, leastWatermark } from './watermark.js';

export function pipelinesPage() {
  const grid = new Grid();
  const view = pipelines => pipelines.length
    ? card(plural(pipelines.length, 'pipeline'), grid.filterBox('Filter pipelines'), table(grid, pipelines))
    : card('Pipelines', null, blank('pipelines', 'No pipelines yet', h('p', null, 'One appears when an application on any node calls ', h('code', null, 'engine.run(pipeline)'), '.')));
  return { watch: new Watch(allPipelines), view };
}

function table(grid, pipelines) {
  const greatest = most(pipelines, each => each.lag);
  const watermark = each => leastWatermark([each]);
  return grid.view(pipelines.toSorted((a, b) => b.problems.length - a.problems.length), {
    key: each => each.name,
    text: each => each.name,
    tone: each => each.problems.length && 'bad',
    columns: [
      { title: 'Pipeline', by: each => each.name, cell: each => named('pipelines', each.name) },
      { title: 'State', cell: pipelineBadge },
      { title: 'Tasks', class: 'number', by: each => each.tasks.length, cell: each => count(each.tasks.length) },
      { title: 'Rate', class: 'number', by: each => each.recordsPerSecond, cell: each => rate(each.recordsPerSecond) },
      { title: 'Watermark (UTC)', class: 'number', by: watermark, cell: each => fully(watermark(each)) },
      { title: 'Late', class: 'number', by: each => each.late, cell: each => count(each.late) },
      { title: 'Lag', class: 'number', by: each => each.lag, cell: each => meter(count(each.lag), each.lag, greatest) },
    ],
  });
}
