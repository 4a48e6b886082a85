// The rows of a table or a store, in key order and a page at a time.

import { h } from './dom.js';
import { Entries } from './entries.js';
import { plural } from './format.js';
import { card, quiet } from './parts.js';
import { Watch } from './watch.js';

/**
 * `ask` takes a cursor, and gives {rows, next} and perhaps the whole `size`. `alone` says that one
 * key was asked for, whose row is then shown open.
 */
export function rowListing({ ask, whole, columns, alone, nothing }) {
  const entries = new Entries(row => JSON.stringify([row.key, row.keyEncoding, row.start, row.end, row.place]), columns, whole);
  const cursors = [];
  const watch = new Watch(async () => {
    const page = await ask(cursors.at(-1));
    const rows = page.rows.map((row, i) => ({ ...row, place: i }));
    if (alone && rows.length === 1) entries.open(rows[0]);
    return { ...page, rows };
  }, { everyMs: Infinity });
  const turn = (label, disabled, move) => {
    const onclick = () => {
      move();
      watch.refresh();
    };
    return h('button.button', { disabled, onclick }, label);
  };
  const view = ({ rows, next, size }) => card('Rows',
    h('div.actions', null,
      quiet(size === undefined ? plural(rows.length, 'row') : plural(size, 'key') + ' in all'),
      turn('Previous', !cursors.length, () => cursors.pop()),
      turn('Next', !next, () => cursors.at(-1) === next || cursors.push(next))),
    rows.length ? entries.view(rows) : nothing);
  return { watch, view };
}
