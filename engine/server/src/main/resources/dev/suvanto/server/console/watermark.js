// How far a pipeline has come in event time.

import { now } from './api.js';
import { clock, since, time, UNKNOWN } from './format.js';

const DAY_MS = 86_400_000;

/**
 * Of pipelines, tasks or inputs, in milliseconds. It is null if none has one, and infinite at the
 * end of a bounded run, which lies beyond a browser's calendar.
 */
export function leastWatermark(all) {
  const times = all.flatMap(({ watermark }) => (watermark ? Date.parse(watermark) : []));
  return times.length ? times.reduce((least, each) => (each < least ? each : least), Infinity) : null;
}

const worded = format => ms => (ms === null ? UNKNOWN : ms === Infinity ? 'at the end' : format(ms));

export const fully = worded(time);

/** A time of day alone would make an old watermark pass for today's. */
export const briefly = worded(ms => (now() - ms < DAY_MS ? clock(ms) : time(ms).slice(0, 10)));

export const age = worded(since);
