// The side bar and the heading, around a page.

import { link } from './address.js';
import { h } from './dom.js';
import { failed, outdated } from './failure.js';
import { clock } from './format.js';
import { icon } from './icons.js';
import { openJump } from './jump.js';
import { openKeys } from './keys.js';
import { badge } from './parts.js';
import { SECTIONS } from './sections.js';
import { verdict } from './verdict.js';
import { nextTheme, theme } from './theme.js';
import { isPaused, togglePause } from './watch.js';

/** See main.js for what a page is. */
export function shell(section, page, path) {
  const health = verdict();
  document.title = [page.name, section.title, 'Suvanto'].filter(Boolean).join(' · ');
  return [
    h('button.skip', { onclick: () => document.querySelector('main').focus() }, 'Skip to the page'),
    side(section, health.findings),
    h('main', { key: path, tabindex: -1 },
      h('header.heading', null,
        page.name !== undefined && [h('a.up', { href: link([section.id]) }, section.title), icon('right')],
        h('h1', null, page.name ?? section.title),
        h('div.state', null,
          page.watch.answeredAt && `As of ${clock(page.watch.answeredAt)} UTC`,
          isPaused() && badge('warn', 'Paused'),
          h('a', { href: link(['overview']), role: 'status' }, badge(health.tone, health.label)))),
      page.above?.(),
      body(section, page)),
  ];
}

function body(section, { watch, view }) {
  if (watch.answer === undefined) {
    return watch.failure ? failed(watch.failure, section) : h('div.loading', { key: 'loading', role: 'status' }, 'Waiting for the server');
  }
  return [watch.failure && outdated(watch), h('div.page', { key: 'page', class: watch.failure && 'stale', 'aria-busy': watch.turning }, safely(() => view(watch.answer), section))];
}

/** A fault in one page must not freeze the screen, which would pass for a quiet engine. */
function safely(view, section) {
  try {
    return view();
  } catch (fault) {
    reportError(fault);
    return failed(fault, section);
  }
}

function side(current, findings) {
  const tool = (picture, label, key, onclick) =>
    h('button', { onclick, 'aria-label': label }, icon(picture), h('span', null, label), h('kbd', null, key));
  return h('aside.side', null, h('div', null,
    h('a.brand', { href: link(['overview']) }, h('img', { src: 'console/logo.svg', alt: '', width: 26, height: 26 }), 'Suvanto'),
    h('button.jump', { onclick: openJump }, icon('search'), 'Jump to', h('kbd', null, 'Ctrl K')),
    h('nav', { 'aria-label': 'Sections' }, SECTIONS.map(section => {
      const own = findings.filter(finding => finding.section === section.id);
      return h('a', { href: link([section.id]), 'aria-current': section === current ? 'page' : null },
        icon(section.id), section.title, own.length > 0 && badge(own[0].tone, own.length));
    })),
    h('div.tools', null,
      tool(isPaused() ? 'play' : 'pause', isPaused() ? 'Resume updates' : 'Pause updates', 'p', togglePause),
      tool('theme', 'Theme: ' + theme(), 't', nextTheme),
      tool('keys', 'Shortcuts', '?', openKeys))));
}
