// What a page shows when its call has failed.

import { link } from './address.js';
import { knockAgain } from './api.js';
import { h } from './dom.js';
import { clock } from './format.js';
import { blank, notice } from './parts.js';
import { isPassing, refreshAll } from './watch.js';

const KINDS = {
  UNREACHABLE: ['bad', 'The server cannot be reached'],
  UNAVAILABLE: ['warn', 'The server cannot answer yet'],
  CLOSED: ['warn', 'The engine has stopped'],
  UNAUTHENTICATED: ['lock', 'Sign in to see this'],
  DENIED: ['lock', 'You may not see this'],
  NOT_FOUND: ['search', 'Not found'],
  INVALID: ['warn', 'That cannot be asked'],
};

const kindOf = failure => KINDS[failure.reason] ?? ['bad', 'Something has gone wrong'];

function tryAgain() {
  knockAgain();
  refreshAll();
}

/** In place of a page. `section` is the list that a missing thing would be in. */
export function failed(failure, section) {
  const [picture, title] = kindOf(failure);
  const retry = h('button.button', { onclick: tryAgain }, failure.reason === 'UNAUTHENTICATED' ? 'Sign in' : 'Try again');
  return h('section.card', { key: 'failure', role: 'alert' }, blank(picture, title,
    h('p', null, failure.message),
    isPassing(failure) && h('p', null, 'The console keeps trying.'),
    h('div.actions', null, failure.reason === 'NOT_FOUND'
      ? h('a.button', { href: link([section.id]) }, 'Back to ' + section.title.toLowerCase())
      : failure.reason !== 'INVALID' && retry)));
}

/** Above a page that still shows its last answer. */
export function outdated({ failure, answeredAt }) {
  const [tone, title] = kindOf(failure);
  return h('div', { key: 'outdated', role: 'alert' }, notice(tone, title,
    h('p', null, `${failure.message} What you see is from ${clock(answeredAt)} UTC. The console keeps trying.`)));
}
