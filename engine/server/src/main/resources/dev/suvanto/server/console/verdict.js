// Decides whether all is well, and if not, what to look at.

import { link } from './address.js';
import { bytes, plural, words } from './format.js';
import { samples } from './samples.js';
import { survey } from './survey.js';
import { connectorTone, partitionName } from './tones.js';
import { isPaused } from './watch.js';

const LOW_DISK_SHARE = 0.1;
const LOW_DISK_BYTES = 5 * 2 ** 30;

const ENGINE_STATES = {
  NO_QUORUM: 'It cannot reach most of the nodes that vote on the catalog, so no leader can change.',
  DISK_FULL: 'Its disk is full, so writes are refused until there is room.',
  DOWNED: 'The cluster has given it up.',
};

/** Gives a `tone`, a `label`, and the `findings`, gravest first. It is never healthy by default. */
export function verdict() {
  const { answer } = survey;
  const failure = survey.failure ?? (samples.failure?.reason === 'UNREACHABLE' && samples.failure);
  if (failure) return { tone: 'bad', label: failure.reason === 'UNAUTHENTICATED' ? 'Not signed in' : 'No answer', findings: [] };
  const slow = (survey.overdue || samples.overdue) && { tone: 'warn', label: 'Awaiting an answer', findings: [] };
  if (!answer || !(samples.answer || samples.failure)) return slow || { tone: 'quiet', label: 'Checking', findings: [] };
  const failures = Object.entries({ ...answer.failures, ...(samples.failure && { metrics: samples.failure }) });
  const findings = [
    ...ofNodes(answer),
    ...(samples.answer ? ofMetrics(samples.answer.at(-1)) : []),
    ...ofGroups(answer),
    ...ofPipelines(answer),
    ...ofConnectors(answer),
    ...ofFailures(failures),
  ].sort((a, b) => (a.tone !== 'bad') - (b.tone !== 'bad'));
  if (findings.length) return { tone: findings[0].tone, label: plural(findings.length, 'problem'), findings };
  if (isPaused()) return { tone: 'quiet', label: 'Not checking', findings };
  if (slow) return slow;
  const hidden = failures.map(([part]) => part);
  return hidden.length ? { tone: 'quiet', label: 'No problem in sight', findings, hidden } : { tone: 'good', label: 'Healthy', findings };
}

/** `name` is that of a page in the section. */
function finding(tone, section, name, title, detail) {
  return { tone, section, title, detail, target: link(name === null ? [section] : [section, name]) };
}

function* ofMetrics({ health, offline, underReplicated, failedReplicas, coldTrouble, diskFreeBytes, diskTotalBytes }) {
  if (health !== 'READY') {
    yield finding('bad', 'nodes', null, 'This node is not ready', ENGINE_STATES[health] ?? `Its engine's state is: ${words(health)}.`);
  }
  if (offline) {
    yield finding('bad', 'topics', null, `${plural(offline, 'partition is', 'partitions are')} offline`, 'Without a leader, a partition can be neither read nor written.');
  }
  if (failedReplicas) {
    yield finding('bad', 'topics', null, `${plural(failedReplicas, 'replica')} on this node cannot be opened`, "The node's log says why.");
  }
  if (coldTrouble) yield finding('bad', 'nodes', null, "This node's cold storage has a problem", coldTrouble);
  if (underReplicated) {
    yield finding('warn', 'topics', null, `${plural(underReplicated, 'partition lacks', 'partitions lack')} a replica`, "A copy is out of sync. The count includes the engine's own topics.");
  }
  if (health !== 'DISK_FULL' && diskFreeBytes < Math.min(LOW_DISK_SHARE * diskTotalBytes, LOW_DISK_BYTES)) {
    yield finding('warn', 'nodes', null, "This node's disk is nearly full", `${bytes(diskFreeBytes)} of ${bytes(diskTotalBytes)} are free.`);
  }
}

function ofNodes({ nodes = [] }) {
  return nodes.filter(node => node.state === 'UNREACHABLE').map(node =>
    finding('bad', 'nodes', null, `Node ${node.id} is unreachable`, `It keeps ${plural(node.replicas, 'replica')}.`));
}

/** A pipeline with a problem speaks for its own group. */
function ofGroups({ groups = [], pipelines = [] }) {
  const spokenFor = new Set(pipelines.filter(each => each.problems.length).map(each => 'pipeline.' + each.name));
  return groups.filter(group => group.stuckPartitions && !spokenFor.has(group.name)).map(({ name, stuckPartitions, worst }) => {
    const more = stuckPartitions > 1 ? ' and ' + plural(stuckPartitions - 1, 'other partition') : '';
    return finding('bad', 'groups', name, `Group ${name} is stuck on ${partitionName(worst)}${more}`, worst.waitingOn);
  });
}

function ofPipelines({ pipelines = [] }) {
  return pipelines.filter(each => each.problems.length).map(({ name, problems }) =>
    finding('bad', 'pipelines', name, `Pipeline ${name} has ${plural(problems.length, 'stopped task')}`, problems[0]));
}

function ofConnectors({ connectors = [], mirrors = [] }) {
  const troubled = (kind, all) => all.filter(each => ['bad', 'warn'].includes(connectorTone(each))).map(each =>
    finding(connectorTone(each), 'connectors', null, `${kind} ${each.name}: ${words(each.state).toLowerCase()}`, each.problem));
  return [...troubled('Connector', connectors), ...troubled('Mirror', mirrors)];
}

function ofFailures(failures) {
  return failures.filter(([, failure]) => failure.reason !== 'DENIED').map(([part, failure]) =>
    ({ tone: 'warn', title: `The ${part} could not be checked`, detail: failure.message }));
}
