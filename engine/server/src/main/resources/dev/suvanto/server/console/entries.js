// Records, or the rows of a table or a store: a line each, which opens to show the whole.

import { h } from './dom.js';
import { bytes } from './format.js';
import { icon } from './icons.js';
import { jsonBlock, jsonLine } from './json.js';
import { choice, field, quiet } from './parts.js';
import { changing, redraw } from './screen.js';

/** What a list asks for. A longer value is fetched when its line is opened. */
export const LIST = { limit: 50, cutAt: 4000 };

const ENCODINGS = [['', 'Detected'], ...['text', 'int32', 'int64', 'float64', 'base64'].map(each => [each, each])];

/** The engine stores bytes, and cannot tell a number from any others. */
export function encodingFields({ keyEncoding = '', valueEncoding = '' }) {
  return [field('Keys as', choice('keyEncoding', keyEncoding, ENCODINGS)), field('Values as', choice('valueEncoding', valueEncoding, ENCODINGS))];
}

export class Entries {
  /** For each open line, its entry as fetched whole, or a failure, or null. */
  #open = new Map();
  #keyOf;
  #fetchWhole;

  constructor(keyOf, fetchWhole) {
    this.#keyOf = keyOf;
    this.#fetchWhole = fetchWhole;
  }

  anyOpen(entries) {
    return entries.some(entry => this.#open.has(this.#keyOf(entry)));
  }

  open(entry) {
    const key = this.#keyOf(entry);
    this.#open.set(key, null);
    if (!entry.valueCut) return;
    this.#fetchWhole(entry).catch(failure => failure).then(whole => {
      if (this.#open.has(key)) this.#open.set(key, whole);
      redraw();
    });
  }

  /** The `leading` columns, each {title, cell, class}, stand before the key and the value. */
  view(entries, leading) {
    const columns = [
      ...leading,
      { title: 'Key', cell: entry => h('span.name', null, keyLine(entry)) },
      { title: 'Value', class: 'value', cell: valueLine },
      { title: 'Size', class: 'number muted', cell: entry => bytes(entry.valueBytes) },
    ];
    return h('div.scroller', null, h('table.records', null,
      h('thead', null, h('tr', null, h('th', { 'aria-label': 'Open' }), columns.map(column => h('th', { scope: 'col', class: column.class }, column.title)))),
      h('tbody', null, entries.map(entry => this.#lines(entry, columns)))));
  }

  #lines(entry, columns) {
    const key = this.#keyOf(entry);
    const isOpen = this.#open.has(key);
    const onclick = changing(() => (isOpen ? this.#open.delete(key) : this.open(entry)));
    return [
      h('tr', { key, tabindex: -1, 'data-row': true, onclick },
        h('td', null, h('button.opener', { 'aria-label': 'Show the whole', 'aria-expanded': isOpen }, icon('right'))),
        columns.map(column => h('td', { class: column.class }, column.cell(entry)))),
      isOpen ? h('tr', { key: 'whole ' + key }, h('td.whole', { colspan: columns.length + 1 }, details(entry, this.#open.get(key)))) : [],
    ];
  }
}

export function keyLine(entry) {
  return entry.keyShown ? jsonLine(entry.keyShown) : shown(jsonLine, entry.key, entry.keyEncoding, 'none');
}

export function valueLine(entry) {
  return shown(jsonLine, entry.value, entry.valueEncoding, 'tombstone');
}

function shown(draw, value, encoding, absent) {
  if (value === null || value === undefined) return h('span.tag', null, absent);
  return [encoding && [h('span.tag', null, encoding), ' '], draw(value)];
}

function details(listed, fetched) {
  const failure = fetched instanceof Error && fetched;
  const entry = (!failure && fetched) || listed;
  const part = (label, ...body) => [h('dt', null, label), h('dd', null, body)];
  return h('dl', null,
    part('Key', entry.keyShown && jsonBlock(entry.keyShown), shown(jsonBlock, entry.key, entry.keyEncoding, 'none')),
    (entry.headers ?? []).map(header => part('Header', h('code.muted', null, header.name, ': '), shown(value => h('span.header', null, jsonBlock(value)), header.value, header.valueEncoding, 'none'))),
    part('Value', shown(jsonBlock, entry.value, entry.valueEncoding, 'tombstone'),
      entry.valueCut && quiet(`This is the start of ${bytes(entry.valueBytes)}. `, failure && failure.message)));
}
