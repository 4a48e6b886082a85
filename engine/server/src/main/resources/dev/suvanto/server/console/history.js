// The last few minutes of something, for a chart.

const SPAN_MS = 5 * 60_000;

/** After a longer silence, as when the server was away, a line is broken. */
const GAP_MS = 20_000;

export function withPoint(points, point) {
  const last = points.at(-1);
  const gap = last && point.at - last.at > GAP_MS ? [{ at: last.at + 1 }] : [];
  return [...points, ...gap, point].filter(each => point.at - each.at <= SPAN_MS);
}

/** How fast a total has risen between two points. Unknown if it has fallen, as after a restart. */
export function perSecond(before, now, totalOf) {
  const rate = before && ((totalOf(now) - totalOf(before)) * 1000) / (now.at - before.at);
  return rate >= 0 && rate < Infinity ? rate : null;
}
