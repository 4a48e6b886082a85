// A line chart of the last few minutes.

import { h } from './dom.js';
import { clock, most } from './format.js';
import { changing } from './screen.js';

const WIDTH = 600;
const HEIGHT = 100;
const LEAST_SPAN_MS = 30_000;

/** The time under the pointer, which all charts share. */
let pointedAt = null;

/**
 * Each point has a time `at`, in order. Each line is [label, value of a point], and a null value
 * leaves a gap. `unit` is 1024 for sizes, so that the axis ends at a round one.
 */
export function chart(title, points, format, lines, unit = 1000) {
  const end = points.at(-1)?.at ?? Date.now();
  const start = Math.min(points[0]?.at ?? end, end - LEAST_SPAN_MS);
  const top = roundUp(most(lines, ([, valueOf]) => most(points, valueOf)), unit);
  const x = at => ((at - start) / (end - start)) * WIDTH;
  const y = value => HEIGHT - (value / top) * HEIGHT;
  const read = pointedAt === null ? points.at(-1) : nearest(points, pointedAt);
  const onpointermove = changing(event => {
    const box = event.currentTarget.getBoundingClientRect();
    pointedAt = start + ((event.clientX - box.left) / box.width) * (end - start);
  });
  const onpointerleave = changing(() => (pointedAt = null));
  return h('figure.card.chart', null,
    h('figcaption', null, h('h2', null, title),
      lines.map(([label, valueOf], i) =>
        h('span.legend', { class: 'line' + i }, label, h('b', null, format(read && valueOf(read)))))),
    h('div.axis', { 'aria-hidden': true }, [top, top / 2, 0].map(value => h('span', null, value ? format(value) : '0'))),
    h('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': true, onpointermove, onpointerleave },
      h('path.rules', { d: [0, HEIGHT / 2, HEIGHT].map(level => `M0 ${level}H${WIDTH}`).join('') }),
      lines.map(([, valueOf], i) => line(i, runs(points, valueOf).map(run => run.map(p => [x(p.at), y(valueOf(p))])))).reverse(),
      pointedAt !== null && read && h('path.pointer', { d: `M${x(read.at)} 0V${HEIGHT}` })),
    h('div.times', { 'aria-hidden': true },
      h('span', null, clock(start)),
      h('span', null, pointedAt !== null && read && clock(read.at)),
      h('span', null, clock(end) + ' UTC')));
}

function line(index, stretches) {
  const path = stretch => 'M' + stretch.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L');
  return h('g', { class: 'line' + index },
    h('path.area', { d: stretches.map(stretch => `${path(stretch)}V${HEIGHT}H${stretch[0][0]}z`).join('') }),
    h('path.stroke', { d: stretches.map(stretch => path(stretch) + 'h0').join('') }));
}

/** The stretches of points that have a value. */
function runs(points, valueOf) {
  const all = [[]];
  for (const point of points) {
    if ((valueOf(point) ?? null) === null) all.push([]);
    else all.at(-1).push(point);
  }
  return all.filter(run => run.length);
}

function nearest(points, at) {
  return points.reduce((best, point) => (Math.abs(point.at - at) < Math.abs(best.at - at) ? point : best), points[0]);
}

function roundUp(greatest, unit) {
  if (greatest <= 0) return 2;
  const scale = unit ** Math.floor(Math.log(greatest) / Math.log(unit));
  const decade = scale * 10 ** Math.floor(Math.log10(greatest / scale));
  return decade * [1, 2, 3, 4, 6, 8, 10].find(step => step * decade >= greatest);
}
