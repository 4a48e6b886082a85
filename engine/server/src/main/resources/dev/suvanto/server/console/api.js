// Calls the HTTP API. Every call is a GET: the console changes nothing.

import { encode } from './address.js';

/** Spelled out, since fetch refuses a relative path on a page whose address holds a password. */
const ROOT = `${location.origin}${location.pathname}v1/`;

const PATIENCE_MS = 20_000;

/** A browser opens six connections to a server, and other calls need some. */
const CALLS_AT_ONCE = 3;

/**
 * How the first call has failed, if it has. The others wait for it, and it has no time limit, so
 * that the browser asks for a login once and the user has time to type it.
 */
let admission;

/** The Date header has whole seconds, and is late, so a smaller difference is none. */
const LEAST_SKEW_MS = 5000;
let skewMs = 0;

/** The time by the server's clock, which is the one that its answers' times are of. */
export function now() {
  return Date.now() + skewMs;
}

/** `reason` is one of the API's, or UNREACHABLE if it gave no answer. */
export class Failure extends Error {
  constructor(reason, message) {
    super(message);
    this.reason = reason;
  }
}

/** get('topics', name) */
export async function get(...segments) {
  return JSON.parse(await call(segments, {}));
}

/** For an answer that holds users' values. */
export async function read(segments, fields) {
  return JSON.parse(await call(segments, fields), (name, value, context) =>
    typeof value === 'number' && String(value) !== context.source ? new Digits(context.source) : value,
  );
}

/** Makes a call for each name, a few at a time, and leaves out what has gone meanwhile. A failure ends it. */
export async function forEach(names, ask) {
  const answers = [];
  // A generator is closed for every loop when one of them throws.
  const waiting = (function* () { yield* names.entries(); })();
  const work = async () => {
    for (const [i, name] of waiting) answers[i] = await unless(['NOT_FOUND'], ask(name));
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
  return answers.filter(Boolean);
}

/** Gives null for a call that fails for one of these reasons. */
export function unless(reasons, answer) {
  return answer.catch(failure => (reasons.includes(failure.reason) ? null : Promise.reject(failure)));
}

/** Lets the next call open the browser's prompt for a login again. */
export function knockAgain() {
  admission = undefined;
}

async function call(segments, fields) {
  const dots = segments.find(segment => segment === '.' || segment === '..');
  if (dots) throw new Failure('INVALID', `A browser cannot ask for the name '${dots}', which it takes for a step in the path.`);
  admission ??= send('nodes').then(() => null, failure => failure);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const refusal = await Promise.race([admission, new Promise(resolve => (signal.onabort = resolve))]);
  if (signal.aborted) throw unanswered(signal);
  try {
    if (['UNAUTHENTICATED', 'UNREACHABLE'].includes(refusal?.reason)) throw refusal;
    return await send(encode(segments, fields), signal);
  } catch (failure) {
    if (failure.reason === 'UNAUTHENTICATED') admission = Promise.resolve(failure);
    if (failure === refusal && failure.reason === 'UNREACHABLE') knockAgain();
    throw failure;
  }
}

async function send(path, signal) {
  let response, text;
  try {
    response = await fetch(ROOT + path, { signal });
    const aheadMs = Date.parse(response.headers.get('Date')) - Date.now();
    skewMs = Math.abs(aheadMs) > LEAST_SKEW_MS ? aheadMs : 0;
    text = await response.text();
  } catch {
    throw unanswered(signal);
  }
  if (!response.headers.get('Content-Type')?.startsWith('application/json')) {
    throw new Failure('FAILED', `The answer has status ${response.status}, and is not one of the API's.`);
  }
  if (response.ok) return text;
  const { reason, message } = JSON.parse(text).error;
  throw new Failure(reason, message);
}

function unanswered(signal) {
  const how = signal?.aborted ? `has not answered in ${PATIENCE_MS / 1000} s` : 'does not answer';
  return new Failure('UNREACHABLE', `The server at ${location.host} ${how}.`);
}

/** A number that a double would change, such as a 64-bit id in a record, keeps its digits. */
class Digits {
  constructor(source) {
    this.source = source;
  }

  toString() {
    return this.source;
  }
}

export function isNumber(value) {
  return typeof value === 'number' || value instanceof Digits;
}
