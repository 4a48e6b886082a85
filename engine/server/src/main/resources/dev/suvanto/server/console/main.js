// Opens the page that the address names.
//
// A page is a function of the address's names and fields. It gives a `watch`, a `view` of that
// watch's answer, perhaps the `name` of its subject, and perhaps what stands `above` the view even
// while there is no answer.

import { here } from './address.js';
import { Failure } from './api.js';
import { connectorsPage } from './connectors.js';
import { draw } from './dom.js';
import { groupPage } from './group.js';
import { groupsPage } from './groups.js';
import { onKey } from './keys.js';
import { nodesPage } from './nodes.js';
import { overviewPage } from './overview.js';
import { pipelinePage } from './pipeline.js';
import { pipelinesPage } from './pipelines.js';
import { recordsPage } from './records.js';
import { paintWith } from './screen.js';
import { SECTIONS } from './sections.js';
import { shell } from './shell.js';
import { storePage } from './store.js';
import { tablePage } from './table.js';
import { settingsPage, topicPage } from './topic.js';
import { topicsPage } from './topics.js';
import { transactionsPage } from './transactions.js';
import { endPageWatches, Watch } from './watch.js';

/** Every second segment is a name. */
const PAGES = new Map([
  ['overview', overviewPage],
  ['topics', topicsPage],
  ['topics/*', topicPage],
  ['topics/*/records', recordsPage],
  ['topics/*/table', tablePage],
  ['topics/*/settings', settingsPage],
  ['groups', groupsPage],
  ['groups/*', groupPage],
  ['pipelines', pipelinesPage],
  ['pipelines/*', pipelinePage],
  ['pipelines/*/stores/*', storePage],
  ['connectors', connectorsPage],
  ['transactions', transactionsPage],
  ['nodes', nodesPage],
]);

function missingPage() {
  return { watch: new Watch(() => Promise.reject(new Failure('NOT_FOUND', 'The console has no page at this address.'))) };
}

let shownPath;

function open() {
  endPageWatches();
  const { path, segments, fields } = here();
  const pattern = segments?.map((segment, i) => (i % 2 ? '*' : segment)).join('/');
  const page = (PAGES.get(path ? pattern : 'overview') ?? missingPage)(fields, segments?.[1], segments?.[3]);
  const section = SECTIONS.find(each => each.id === segments?.[0]) ?? SECTIONS[0];
  const paint = () => draw(document.getElementById('console'), shell(section, page, path));
  paintWith(paint);
  paint();
  if (shownPath !== undefined && path !== shownPath) {
    scrollTo(0, 0);
    document.querySelector('main').focus({ preventScroll: true });
  }
  shownPath = path;
}

addEventListener('hashchange', open);
addEventListener('keydown', onKey);
open();
