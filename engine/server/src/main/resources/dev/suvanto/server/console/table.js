// A compacted topic as a table: the value of a key, now or at a time, or the rows with a prefix.

import { Failure, get, read, unless } from './api.js';
import { h } from './dom.js';
import { encodingFields } from './entries.js';
import { instantOf } from './format.js';
import { blank, field, input, queryForm } from './parts.js';
import { rowListing } from './rows.js';
import { topicTabs } from './topic.js';

export function tablePage(fields, name) {
  const { key, asOf, prefix, keyEncoding, valueEncoding } = fields;
  const lookUp = async ({ cutAt }) => {
    if (!key) throw new Failure('INVALID', 'Only one key at a time can be read as of a time. Give a key too.');
    const query = { key, asOf: asOf && instantOf(asOf), keyEncoding, valueEncoding, cutAt };
    const row = await unless(['NOT_FOUND'], read(['tables', name, 'row'], query));
    // It may be the topic that is missing.
    if (!row) await get('topics', name);
    return { rows: row ? [row] : [] };
  };
  const listing = rowListing({
    ask: key || asOf ? lookUp : page => read(['tables', name, 'rows'], { ...page, prefix, keyEncoding, valueEncoding }),
    alone: Boolean(key),
    nothing: key
      ? blank('search', 'That key has no value', h('p', null, asOf ? 'It had none at that time.' : 'It was never written, or has been deleted.'))
      : blank('store', prefix ? 'No key starts with that' : 'This table is empty'),
  });
  const above = () => [
    topicTabs(name, 'table'),
    queryForm(['topics', name, 'table'],
      field('Key', input('key', key, { placeholder: 'Any' })),
      field('As of (UTC)', input('asOf', asOf, { placeholder: 'Now' })),
      field('Or keys that start with', input('prefix', prefix)),
      encodingFields(fields),
      h('button.button.primary', null, 'Look up')),
  ];
  return { name, ...listing, above };
}
