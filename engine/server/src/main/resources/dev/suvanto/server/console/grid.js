// A table that sorts, filters and turns pages, so that thousands of rows cost no more than fifty.

import { h } from './dom.js';
import { count } from './format.js';
import { blank } from './parts.js';
import { changing } from './screen.js';

const PAGE_ROWS = 50;
const NATURAL = new Intl.Collator('en', { numeric: true });

export class Grid {
  /** The rows that were last drawn. */
  shown = [];

  #sortedBy = null;
  #descending = false;
  #filter = '';
  #page = 0;

  /** The box that narrows the rows. */
  filterBox(label) {
    const oninput = changing(event => {
      this.#filter = event.target.value;
      this.#page = 0;
    });
    return h('input.filter', { type: 'search', value: this.#filter, placeholder: label, 'aria-label': label, spellcheck: 'false', oninput });
  }

  /**
   * Each column is {title, cell, by, class}; `by` gives what it sorts by, and the class `number`
   * aligns it. Until a column is chosen, the rows keep their order. `text` is what the filter reads.
   */
  view(rows, { key, text, tone, columns }) {
    const wanted = this.#filter.toLowerCase();
    const matching = wanted ? rows.filter(row => text(row).toLowerCase().includes(wanted)) : rows;
    if (!matching.length) return blank('search', 'Nothing matches the filter');
    this.#page = Math.min(this.#page, Math.ceil(matching.length / PAGE_ROWS) - 1);
    const first = this.#page * PAGE_ROWS;
    this.shown = this.#sorted(matching, columns).slice(first, first + PAGE_ROWS);
    return [
      h('div.scroller', null, h('table', null,
        h('thead', null, h('tr', null, columns.map(column => this.#heading(column)))),
        h('tbody', null, this.shown.map(row =>
          h('tr', { key: key(row), class: tone?.(row), tabindex: -1, 'data-row': true },
            columns.map(column => h('td', { class: column.class }, column.cell(row)))))))),
      matching.length > PAGE_ROWS && this.#pager(first, this.shown.length, matching.length),
    ];
  }

  #sorted(rows, columns) {
    const by = columns.find(column => column.title === this.#sortedBy)?.by;
    if (!by) return rows;
    const compare = (a, b) => (typeof a === 'string' ? NATURAL.compare(a, b) : (a ?? -1) - (b ?? -1));
    return rows.toSorted((a, b) => (this.#descending ? compare(by(b), by(a)) : compare(by(a), by(b))));
  }

  #heading(column) {
    const chosen = column.title === this.#sortedBy;
    const onclick = changing(() => {
      this.#descending = chosen ? !this.#descending : column.class === 'number';
      this.#sortedBy = column.title;
      this.#page = 0;
    });
    const order = chosen ? (this.#descending ? 'descending' : 'ascending') : null;
    return h('th', { scope: 'col', class: column.class, 'aria-sort': order },
      column.by ? h('button', { onclick }, column.title) : column.title);
  }

  #pager(first, shown, total) {
    const turn = (label, by, disabled) => {
      const onclick = changing(event => {
        this.#page += by;
        event.target.closest('.card').querySelector('header').scrollIntoView({ block: 'nearest' });
      });
      return h('button.button', { disabled, onclick }, label);
    };
    return h('footer', null,
      h('span', null, `${count(first + 1)}–${count(first + shown)} of ${count(total)}`),
      turn('Previous', -1, first === 0),
      turn('Next', 1, first + shown === total));
  }
}
