// A look at everything, kept fresh behind every page.

import { forEach, get } from './api.js';
import { Watch } from './watch.js';

export async function allPipelines() {
  return forEach((await get('pipelines')).pipelines, name => get('pipelines', name));
}

const listed = name => async () => (await get(name))[name];

const PARTS = {
  topics: listed('topics'),
  groups: listed('groups'),
  pipelines: allPipelines,
  connectors: listed('connectors'),
  mirrors: listed('mirrors'),
  nodes: listed('nodes'),
};

/** Its answer has a list for each part that could be had, and in `failures` why the others not. */
export const survey = new Watch(look, { everyMs: 3000, lasting: true });

async function look() {
  const found = { failures: {} };
  await forEach(Object.keys(PARTS), part =>
    PARTS[part]().then(list => (found[part] = list), failure => (found.failures[part] = failure)));
  if (Object.keys(PARTS).every(part => part in found.failures)) throw found.failures.topics;
  return found;
}
