// The record browser: by offset, time or key, a page at a time or following the end.

import { read } from './api.js';
import { h } from './dom.js';
import { encodingFields, Entries, LIST } from './entries.js';
import { count, instantOf, plural, time } from './format.js';
import { icon } from './icons.js';
import { badge, blank, card, choice, command, field, input, queryForm, quiet } from './parts.js';
import { changing } from './screen.js';
import { topicTabs } from './topic.js';
import { Watch } from './watch.js';

const FOLLOWED_RECORDS = 200;

/** A search for a key goes on by itself through this many of the server's scans. */
const SCANS_AT_ONCE = 10;

const STARTS = [['newest', 'Newest'], ['oldest', 'Oldest'], ['offset', 'An offset'], ['time', 'A time']];

const COLUMNS = [
  { title: 'Partition', class: 'number', cell: record => record.partition },
  { title: 'Offset', class: 'number', cell: record => count(record.offset) },
  { title: 'Time (UTC)', class: 'muted', cell: record => time(record.timestamp) },
];

export function recordsPage(fields, name) {
  const { partition, key, keyEncoding, valueEncoding } = fields;
  const ask = more => read(['topics', name, 'records'], { ...LIST, skipDeleted: true, partition, key, keyEncoding, valueEncoding, ...more });
  const whole = async ({ partition, offset }) =>
    (await ask({ partition, from: 'offset:' + offset, limit: 1, cutAt: null })).records.find(record => record.offset === offset);
  const entries = new Entries(record => `${record.partition}/${record.offset}`, whole);
  const controls = form(name, fields);
  const listing = fields.follow ? following(ask, entries) : paging(ask, entries, name, fields);
  return { name, ...listing, above: () => [topicTabs(name, 'records'), controls()] };
}

function form(name, fields) {
  let start = fields.start ?? 'newest';
  const onchange = changing(event => (start = event.target.value));
  return () => queryForm(['topics', name, 'records'],
    field('Partition', input('partition', fields.partition, { class: 'short', placeholder: 'All', type: 'number', min: 0 })),
    field('Start at', choice('start', start, STARTS, { onchange })),
    start === 'offset' && field('Offset', input('at', fields.start === start ? fields.at : '', { type: 'number', min: 0, required: true })),
    start === 'time' && field('Time (UTC)', input('at', fields.start === start ? fields.at : '', { placeholder: time(Date.now()).slice(0, 19), required: true })),
    field('Key', input('key', fields.key, { placeholder: 'Any' })),
    encodingFields(fields),
    h('button.button.primary', { key: 'show' }, 'Show'),
    h('button.button', { key: 'follow', name: !fields.follow && 'follow', value: 'on' },
      icon(fields.follow ? 'pause' : 'play'), fields.follow ? 'Stop following' : 'Follow'));
}

function placeOf({ start = 'newest', at = '' }) {
  if (start === 'offset') return 'offset:' + at;
  return start === 'time' ? instantOf(at) : start;
}

/** From the newest, records run back in time. From anywhere else, they run forward. */
function paging(ask, entries, name, fields) {
  const newestFirst = (fields.start ?? 'newest') === 'newest';
  let turn;
  const watch = new Watch(async () => {
    const request = turn ?? { from: placeOf(fields), backward: newestFirst };
    const page = await search(ask, request);
    const [first] = page.records;
    if (!turn && fields.start === 'offset' && fields.partition && first && String(first.offset) === fields.at) entries.open(first);
    return { ...page, backward: request.backward, isFirst: !turn };
  }, { everyMs: Infinity });
  const button = (page, backward) => {
    const onward = backward === page.backward;
    const atEdge = onward ? !page.more : page.isFirst && fields.start === 'oldest';
    const onclick = () => watch.turn(() => (turn = { backward, cursor: onward ? page.next : page.start }));
    return h('button.button', { disabled: atEdge && backward, onclick }, backward ? 'Older' : 'Newer');
  };
  const view = page => {
    const buttons = [button(page, !newestFirst), button(page, newestFirst)];
    const records = page.backward === newestFirst ? page.records : page.records.toReversed();
    return card('Records',
      h('div.actions', null, quiet(plural(records.length, 'record'), fields.key && ` among ${count(page.scanned)}`, newestFirst ? ', newest first' : ', oldest first'), buttons),
      records.length ? entries.view(records, COLUMNS) : nothing(page, name, fields));
  };
  return { watch, view };
}

async function search(ask, request) {
  let page = await ask(request);
  for (let scans = 1; scans < SCANS_AT_ONCE && page.more && !page.records.length; scans++) {
    const next = await ask({ backward: request.backward, cursor: page.next });
    page = { ...next, start: page.start, scanned: page.scanned + next.scanned };
  }
  return page;
}

function nothing({ more, scanned, backward, isFirst }, name, fields) {
  if (more) return blank('search', 'Not found yet', h('p', null, `None of ${count(scanned)} records has that key. Press ${backward ? 'Older' : 'Newer'} to search on.`));
  if (!isFirst) return blank('topics', backward ? 'No older records' : 'No newer records yet');
  if (fields.key) return blank('search', 'No record has that key');
  if (fields.at || fields.partition) return blank('search', 'No records there', h('p', null, 'Try another partition, or another start.'));
  return blank('topics', 'This topic has no records', h('p', null, 'This writes a file to it:'), command('produce', name, 'FILE'));
}

/** It takes a page a second. A faster topic is sampled, and can flood neither end. */
function following(ask, entries) {
  const newest = async () => {
    const { records, start } = await ask({ from: 'newest', backward: true });
    return { records, cursor: start };
  };
  const load = async last => {
    if (!last) return newest();
    if (entries.anyOpen(last.records)) return last;
    const page = await ask({ cursor: last.cursor, limit: FOLLOWED_RECORDS });
    if (page.more) return { ...(await newest()), skipping: true };
    return { records: [...page.records.toReversed(), ...last.records].slice(0, FOLLOWED_RECORDS), cursor: page.next };
  };
  const view = ({ records, skipping }) => card('Records',
    entries.anyOpen(records) ? badge('warn', 'Held while a record is open') : badge('busy', skipping ? 'Following, too fast to show all' : 'Following'),
    records.length ? entries.view(records, COLUMNS) : blank('topics', 'Waiting for records'));
  return { watch: new Watch(load, { everyMs: 1000 }), view };
}
