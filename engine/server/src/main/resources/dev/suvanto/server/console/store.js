// What a pipeline's store holds.

import { read } from './api.js';
import { h } from './dom.js';
import { LIST } from './entries.js';
import { time } from './format.js';
import { blank, field, input, queryForm } from './parts.js';
import { pipelineTabs } from './pipeline.js';
import { rowListing } from './rows.js';

const WINDOW = { title: 'Window (UTC)', class: 'muted', cell: row => `${time(row.start)} to ${time(row.end)}` };

export function storePage({ key, from }, name, store) {
  const path = ['pipelines', name, 'stores', store];
  const columns = [];
  const listing = rowListing({
    ask: async cursor => {
      const page = await read(path, { ...LIST, key, from: key ? null : from, cursor });
      if (page.rows[0]?.start) columns[0] = WINDOW;
      return page;
    },
    whole: async row => {
      const page = await read(path, { key: row.key, keyEncoding: row.keyEncoding, fromTime: row.start, limit: 1 });
      return page.rows.find(each => String(each.start) === String(row.start) && each.valueBytes === row.valueBytes);
    },
    columns,
    alone: Boolean(key),
    nothing: blank('store', key ? 'That key has no value' : from ? 'No keys from there on' : 'This store is empty'),
  });
  const above = () => [
    pipelineTabs(name, store),
    queryForm(path,
      field('Key', input('key', key, { placeholder: 'Any' })),
      field('Or keys from', input('from', from, { placeholder: 'The first' })),
      h('button.button.primary', null, 'Look up')),
  ];
  return { name, ...listing, above };
}
