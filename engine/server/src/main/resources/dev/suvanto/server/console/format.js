// Numbers, sizes and times in words. What is unknown is a dash, and never a zero.

import { Failure, now } from './api.js';

export const UNKNOWN = '–';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

const known = format => (value, ...more) => (value === null || value === undefined ? UNKNOWN : format(value, ...more));

export const count = known(n => WHOLE.format(n));

export const brief = known(n => BRIEF.format(n >= 10 && n < 1000 ? Math.round(n) : Math.round(n * 10) / 10));

export const rate = known(n => brief(n) + '/s');

export const bytes = known(n => {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, n * 1.0245)) / 10));
  return THREE_DIGITS.format(power ? n / 1024 ** power : Math.round(n)) + ' ' + ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power];
});

export const duration = known(ms => {
  if (ms < 1000) return THREE_DIGITS.format(ms) + ' ms';
  const seconds = Math.floor(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min` + (seconds % 60 ? ` ${seconds % 60} s` : '');
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h` + (minutes % 60 ? ` ${minutes % 60} min` : '');
  return `${count(Math.floor(seconds / 86_400))} days`;
});

export const ago = known(ms => (ms < 1000 ? 'just now' : duration(ms) + ' ago'));

export const since = known(instant => ago(now() - new Date(instant)));

/** In UTC, like the command line. A time beyond the calendar is shown as it came. */
export const time = known(instant => {
  const date = new Date(instant);
  return Number.isNaN(date.getTime()) ? String(instant) : date.toISOString().replace('T', ' ').replace('Z', '');
});

export const clock = known(instant => time(instant).slice(11, 19));

export function plural(n, one, many = one + 's') {
  return `${count(n)} ${n === 1 ? one : many}`;
}

/** OPEN_TRANSACTION becomes "Open transaction". */
export function words(constant) {
  return constant[0] + constant.slice(1).toLowerCase().replaceAll('_', ' ');
}

export function sum(items, valueOf) {
  return items.reduce((total, item) => total + (valueOf(item) ?? 0), 0);
}

/** Unknown if any of its terms is. */
export function wholeSum(items, valueOf) {
  return items.some(item => (valueOf(item) ?? null) === null) ? null : sum(items, valueOf);
}

/** The milliseconds of an ISO 8601 duration in hours, minutes and seconds, as the API writes it. */
export function millisOf(text) {
  const [, hours = 0, minutes = 0, seconds = 0] = /^PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(text);
  return 1000 * (3600 * hours + 60 * minutes + Number(seconds));
}

export function most(items, valueOf) {
  return items.reduce((greatest, item) => Math.max(greatest, valueOf(item) ?? 0), 0);
}

/** Reads a time as `time` writes it, or in ISO 8601. */
export function instantOf(text) {
  const parts = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?(Z|[+-]\d\d:\d\d)?$/.exec(text.trim());
  const instant = parts && new Date(`${parts[1]}T${parts[2] ?? '00:00'}${parts[3] ?? 'Z'}`).toJSON();
  // A browser would take the 31st of February for a day in March.
  if (!instant || !new Date(parts[1]).toJSON().startsWith(parts[1])) throw new Failure('INVALID', `'${text}' is not a time. Write it like 2030-01-31 23:59:00.`);
  return instant;
}
