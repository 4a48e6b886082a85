// Light, dark, or as the system has it. The browser remembers the choice.

import { redraw } from './screen.js';

const THEMES = ['system', 'light', 'dark'];
const STORED_AS = 'suvanto.theme';
const root = document.documentElement;

root.dataset.theme = THEMES.find(each => each === localStorage.getItem(STORED_AS)) ?? THEMES[0];

export function theme() {
  return root.dataset.theme;
}

export function nextTheme() {
  root.dataset.theme = THEMES[(THEMES.indexOf(theme()) + 1) % THEMES.length];
  localStorage.setItem(STORED_AS, theme());
  redraw();
}
