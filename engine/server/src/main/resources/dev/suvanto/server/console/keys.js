// The keyboard's shortcuts.

import { go, link } from './address.js';
import { isDialogOpen, openDialog } from './dialog.js';
import { h } from './dom.js';
import { openJump } from './jump.js';
import { facts } from './parts.js';
import { SECTIONS } from './sections.js';
import { nextTheme } from './theme.js';
import { togglePause } from './watch.js';

const SHORTCUTS = new Map([
  ['/', ['Filter or search on this page', () => document.querySelector('main input')?.focus()]],
  ['j', ['Next row', () => moveRow(1)]],
  ['k', ['Previous row', () => moveRow(-1)]],
  ['p', ['Pause or resume updates', togglePause]],
  ['t', ['Next theme', nextTheme]],
  ['?', ['This list', openKeys]],
]);

let afterG = false;

export function onKey(event) {
  if (isDialogOpen() || event.altKey) return;
  const action = actionOf(event);
  if (action) {
    event.preventDefault();
    action();
  }
}

function actionOf({ key, target, ctrlKey, metaKey }) {
  const going = afterG;
  afterG = false;
  if (ctrlKey || metaKey) return key === 'k' && openJump;
  if (target.matches('input, select')) return key === 'Escape' && (() => document.querySelector('main').focus());
  if (going) {
    const section = SECTIONS.find(each => each.key === key);
    return section && (() => go(link([section.id])));
  }
  if (key === 'g') return () => (afterG = true);
  if (key === 'Enter' && target.matches('[data-row]')) return () => target.querySelector('a, button')?.click();
  return SHORTCUTS.get(key)?.[1];
}

function moveRow(by) {
  const rows = [...document.querySelectorAll('[data-row]')];
  const at = rows.findIndex(row => row.contains(document.activeElement));
  rows[Math.max(0, Math.min(rows.length - 1, at + by))]?.focus();
}

export function openKeys() {
  const pressing = (...keys) => keys.map(key => h('kbd', null, key));
  openDialog('Keyboard shortcuts', () => [
    h('header', null, h('h2', null, 'Keyboard shortcuts'), h('kbd', null, 'Esc')),
    facts([
      ['Jump to anything', pressing('Ctrl', 'K')],
      ...SECTIONS.map(section => [section.title, pressing('g', section.key)]),
      ['Open the row', pressing('Enter')],
      ...[...SHORTCUTS].map(([key, [does]]) => [does, pressing(key)]),
    ]),
  ]);
}
