// This node's metrics, sampled while any page is open, so that the overview's charts have a past.

import { get } from './api.js';
import { perSecond, withPoint } from './history.js';
import { Watch } from './watch.js';

/** Its answer is a list of points, each the metrics with their rates since the one before. */
export const samples = new Watch(sample, { lasting: true });

async function sample(points = []) {
  const metrics = await get('metrics');
  const now = { ...metrics, at: metrics.timeMs };
  const rate = total => perSecond(points.at(-1), now, point => point[total]);
  return withPoint(points, {
    ...now,
    recordsIn: rate('writtenRecords'),
    recordsOut: rate('readRecords'),
    bytesIn: rate('writtenBytes'),
    bytesOut: rate('readBytes'),
    errorRate: rate('errors'),
    writeMs: rate('writes') ? (1000 * rate('writeSeconds')) / rate('writes') : null,
  });
}
