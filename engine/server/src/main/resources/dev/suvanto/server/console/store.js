// What a pipeline's store holds.

import { read } from './api.js';
import { h } from './dom.js';
import { blank, field, input, queryForm } from './parts.js';
import { pipelineTabs } from './pipeline.js';
import { rowListing } from './rows.js';

export function storePage({ key, from }, name, store) {
  const path = ['pipelines', name, 'stores', store];
  const listing = rowListing({
    ask: page => read(path, { ...page, key, from: key ? null : from }),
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
