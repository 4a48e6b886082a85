// How the engine's states are worded and coloured, wherever they are shown.

import { h } from './dom.js';
import { words } from './format.js';
import { badge } from './parts.js';

const WAITS = { HAND_OVER: 'Hand-over', NO_DEMAND: 'Back-pressured' };
const AT_WORK = ['READING', 'HANDLING', 'UNACKNOWLEDGED', 'NO_DEMAND', 'UNCOMMITTED', 'OPEN_TRANSACTION', 'STAGED_POSITION'];
const TASKS = { RUNNING: 'good', RESTORING: 'busy', UNASSIGNED: 'warn', STOPPED: 'bad', FINISHED: 'quiet' };
const CONNECTORS = { RUNNING: 'good', STARTING: 'busy', RETRYING: 'warn', BLOCKED: 'bad', FAILED: 'bad' };

export function partitionName({ topic, index }) {
  return `${topic}-${index}`;
}

/** What a group's partition is waiting on. The engine decides whether that is being stuck. */
export function waitBadge({ state, stuck }) {
  const tone = stuck ? 'bad' : state === 'CAUGHT_UP' ? 'good' : AT_WORK.includes(state) ? 'busy' : 'warn';
  return badge(tone, WAITS[state] ?? words(state));
}

/** Until a partition is stuck, its remedy would only be noise. */
export function waitWords({ stuck, waitingOn }) {
  if (stuck) return waitingOn;
  return h('span.clamped.muted', { title: waitingOn }, waitingOn.split(/(?<=\.) /, 1));
}

export function taskBadge({ state }) {
  return badge(TASKS[state], words(state));
}

/** A pipeline is as well as its worst task. */
export function pipelineBadge({ tasks }) {
  const state = ['STOPPED', 'UNASSIGNED', 'RESTORING', 'RUNNING', 'FINISHED'].find(each => tasks.some(task => task.state === each));
  return taskBadge({ state: state ?? 'UNASSIGNED' });
}

/** Of a connector or a mirror. */
export function connectorTone({ state }) {
  return CONNECTORS[state] ?? 'quiet';
}
