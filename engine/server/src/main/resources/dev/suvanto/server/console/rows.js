// The rows of a table or a store, in key order and a page at a time.

import { h } from './dom.js';
import { Entries, LIST } from './entries.js';
import { plural, time } from './format.js';
import { card, quiet } from './parts.js';
import { Watch } from './watch.js';

const WINDOW = [
  { title: 'Start (UTC)', class: 'muted', cell: row => time(row.start) },
  { title: 'End', class: 'muted', cell: row => time(row.end) },
];

/**
 * `ask` takes the fields that choose a page, and gives {rows, next} and perhaps the whole `size`.
 * `alone` says that one key was asked for, whose row is then shown open.
 */
export function rowListing({ ask, alone, nothing }) {
  const cursors = [];
  const pageOf = async cutAt => {
    const page = await ask({ ...LIST, cutAt, cursor: cursors.at(-1) });
    return { ...page, rows: page.rows.map((row, i) => ({ ...row, id: JSON.stringify([row.key, row.start, i]) })) };
  };
  const entries = new Entries(row => row.id, async row => (await pageOf(null)).rows.find(each => each.id === row.id));
  const watch = new Watch(async () => {
    const page = await pageOf(LIST.cutAt);
    if (alone && page.rows.length === 1) entries.open(page.rows[0]);
    return page;
  }, { everyMs: Infinity });
  const turn = (label, disabled, move) => h('button.button', { disabled, onclick: () => watch.turn(move) }, label);
  const view = ({ rows, next, size }) => card('Rows',
    h('div.actions', null,
      quiet(size === undefined ? plural(rows.length, 'row') : plural(size, 'key') + ' in all'),
      turn('Previous', !cursors.length, () => cursors.pop()),
      turn('Next', !next, () => cursors.at(-1) === next || cursors.push(next))),
    rows.length ? entries.view(rows, rows[0].start ? WINDOW : []) : nothing);
  return { watch, view };
}
