// The small pieces that pages are made of. A tone is good, warn, bad, busy or quiet.

import { go, link } from './address.js';
import { h } from './dom.js';
import { icon } from './icons.js';

export function card(title, aside, ...body) {
  return h('section.card', null, h('header', null, h('h2', null, title), aside), body);
}

export function badge(tone, text) {
  return h('span.badge', { class: tone }, text);
}

export function quiet(...text) {
  return h('span.muted', null, text);
}

/** A row of headline figures, each [label, value, note, tone]. */
export function figures(...all) {
  return h('dl.figures', { key: 'figures' }, all.map(([label, value, note, tone]) =>
    h('div', { class: tone }, h('dt', null, label), h('dd', null, value), h('dd.note', null, note))));
}

/** Pairs of a label and its value. */
export function facts(pairs) {
  return h('dl.facts', null, pairs.map(([label, value]) => h('div', null, h('dt', null, label), h('dd', null, value))));
}

/** A figure with a bar for its share of the greatest. */
export function meter(text, value, greatest, tone) {
  const share = value > 0 ? Math.max(3, (100 * value) / greatest) : 0;
  return h('span.meter', { class: tone }, text, h('span.track', null, h('span', { style: { width: share + '%' } })));
}

export function notice(tone, title, ...body) {
  return h('div.notice', { class: tone }, icon(tone), h('div', null, h('strong', null, title), body));
}

/** What stands where there is nothing to show. */
export function blank(picture, title, ...body) {
  return h('div.blank', null, icon(picture), h('h3', null, title), body);
}

/** A command for a shell, aimed at this server. Its words are quoted, since a name can be anything. */
export function command(...words) {
  const quoted = [...words, '--server', location.origin]
    .map(String)
    .map(word => (/^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return h('code.command', null, ['suvanto', ...quoted].join(' '));
}

/** A link to a topic, group or pipeline. */
export function named(section, name) {
  return h('a.name', { href: link([section, name]), title: name }, name);
}

export function field(label, control) {
  return h('label.field', { key: label }, h('span', null, label), control);
}

export function input(name, value, more) {
  return h('input', { name, value, autocomplete: 'off', spellcheck: 'false', ...more });
}

/** Each option is [value, label]. */
export function choice(name, value, options, more) {
  return h('select', { name, value, ...more }, options.map(([each, label]) => h('option', { value: each }, label)));
}

/** A form whose fields become those of the page's address. */
export function queryForm(segments, ...controls) {
  const onsubmit = event => {
    event.preventDefault();
    go(link(segments, Object.fromEntries(new FormData(event.target, event.submitter))));
  };
  return h('form.query', { key: 'query', onsubmit }, controls);
}

/** Each tab is [label, address, whether it is open], or false. */
export function tabs(all) {
  return h('nav.tabs', { key: 'tabs' }, all.filter(Boolean).map(([label, href, open]) => h('a', { key: href, href, 'aria-current': open ? 'page' : null }, label)));
}
