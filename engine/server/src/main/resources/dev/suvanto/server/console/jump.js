// Goes to any page, topic, group or pipeline by a part of its name.

import { go, link } from './address.js';
import { closeDialog, openDialog } from './dialog.js';
import { h } from './dom.js';
import { icon } from './icons.js';
import { blank, quiet } from './parts.js';
import { SECTIONS } from './sections.js';
import { survey } from './survey.js';

const MOST_MATCHES = 9;

export function openJump() {
  let typed = '';
  let chosen = 0;
  openDialog('Jump to', again => {
    const matches = matching(typed);
    const open = place => {
      closeDialog();
      go(place.target);
    };
    const oninput = event => {
      typed = event.target.value.toLowerCase();
      chosen = 0;
      again();
    };
    const onkeydown = event => {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
      if (step === undefined || !matches.length) return;
      event.preventDefault();
      if (step === 0) return open(matches[chosen]);
      chosen = (chosen + step + matches.length) % matches.length;
      again();
    };
    return [
      h('header', null, icon('search'), h('input', {
        placeholder: 'Jump to a topic, group or pipeline', role: 'combobox', spellcheck: 'false', oninput, onkeydown,
        'aria-label': 'Name', 'aria-expanded': true, 'aria-controls': 'matches', 'aria-activedescendant': 'match' + chosen,
      }), h('kbd', null, 'Esc')),
      matches.length
        ? h('ul.matches', { id: 'matches', role: 'listbox' }, matches.map((place, i) =>
            h('li', { id: 'match' + i, role: 'option', 'aria-selected': i === chosen, onclick: () => open(place) },
              icon(place.section), h('span.name', null, place.name), quiet(place.kind))))
        : blank('search', 'Nothing has that in its name'),
    ];
  });
}

/** The shortest names come first, so that a whole name finds itself. */
function matching(typed) {
  const pages = SECTIONS.map(({ id, title }) => ({ section: id, kind: 'Page', name: title, target: link([id]) }));
  if (!typed) return pages;
  const named = Object.entries({ topics: 'Topic', groups: 'Group', pipelines: 'Pipeline' }).flatMap(([section, kind]) =>
    (survey.answer?.[section] ?? []).map(({ name }) => ({ section, kind, name, target: link([section, name]) })));
  return [...named, ...pages]
    .filter(place => place.name.toLowerCase().includes(typed))
    .sort((a, b) => a.name.length - b.name.length)
    .slice(0, MOST_MATCHES);
}
