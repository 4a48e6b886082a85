// Keeps an answer fresh by asking again.

import { now } from './api.js';
import { redraw } from './screen.js';

const EVERY_MS = 2000;

/** A slow answer is asked for less often, so that the console takes little of a busy server. */
const REST_PER_WORK = 4;
const LONGEST_REST_MS = 15_000;

/** An answer that is this late, or whose turn came this long ago, no longer speaks for the present. */
const OVERDUE_MS = 5000;

const watches = new Set();
let paused = false;

export class Watch {
  /** The latest good answer. It stays while the server is away, and goes when it refuses. */
  answer;
  answeredAt;
  /** Why the latest attempt failed. */
  failure;
  /** Whether a newer answer should have come by now. */
  overdue = false;

  #load;
  #everyMs;
  #timer;
  #dueAt = Infinity;
  #busy = false;

  /**
   * `load` gets the previous answer, and this watch. With an infinite `everyMs` it is repeated only
   * until it works. A watch that is not `lasting` ends with its page.
   */
  constructor(load, { everyMs = EVERY_MS, lasting = false } = {}) {
    this.#load = load;
    this.#everyMs = everyMs;
    this.lasting = lasting;
    watches.add(this);
    this.refresh();
  }

  get ended() {
    return !watches.has(this);
  }

  /** Whether the user is waiting for another page of the answer. */
  get turning() {
    return this.#busy && this.#everyMs === Infinity;
  }

  /** Makes a change that `load` heeds, and loads. One is made at a time. */
  turn(change) {
    if (this.#busy) return;
    change();
    this.refresh();
    redraw();
  }

  async refresh() {
    if (this.#busy || this.ended) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const began = performance.now();
    const isFirst = this.answer === undefined;
    const giveUpOnLast = () => {
      this.overdue = true;
      redraw();
    };
    // By the wall clock, since the other stands still while a computer sleeps.
    if (Date.now() - this.#dueAt > OVERDUE_MS) giveUpOnLast();
    this.#timer = setTimeout(giveUpOnLast, OVERDUE_MS);
    try {
      const answer = await this.#load(this.answer, this);
      if (answer !== this.answer) this.answeredAt = new Date(now());
      this.answer = answer;
      this.failure = undefined;
    } catch (failure) {
      this.failure = failure;
      if (!isPassing(failure)) this.answer = undefined;
    }
    clearTimeout(this.#timer);
    this.overdue = false;
    this.#busy = false;
    redraw();
    const earnedMs = isFirst ? 0 : Math.min(LONGEST_REST_MS, REST_PER_WORK * (performance.now() - began));
    const restMs = this.failure ? EVERY_MS : Math.max(this.#everyMs, earnedMs);
    this.#dueAt = Date.now() + restMs;
    if (this.#repeats()) this.#timer = setTimeout(() => this.resume(), restMs);
  }

  resume() {
    if (!paused && !document.hidden && this.#repeats()) this.refresh();
  }

  #repeats() {
    return this.#everyMs < Infinity || (this.failure !== undefined && isPassing(this.failure));
  }
}

export function endPageWatches() {
  watches.forEach(watch => watch.lasting || watches.delete(watch));
}

export function isPassing(failure) {
  return ['UNREACHABLE', 'UNAVAILABLE', 'CLOSED'].includes(failure.reason);
}

export function isPaused() {
  return paused;
}

export function togglePause() {
  paused = !paused;
  resumeAll();
  redraw();
}

export function refreshAll() {
  watches.forEach(watch => watch.refresh());
}

function resumeAll() {
  watches.forEach(watch => watch.resume());
}

document.addEventListener('visibilitychange', resumeAll);
