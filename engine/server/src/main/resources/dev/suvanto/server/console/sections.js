// The entries of the side bar. `key` follows "g" to go there.

export const SECTIONS = [
  { id: 'overview', title: 'Overview', key: 'o' },
  { id: 'topics', title: 'Topics', key: 't' },
  { id: 'groups', title: 'Groups', key: 'g' },
  { id: 'pipelines', title: 'Pipelines', key: 'p' },
  { id: 'connectors', title: 'Connectors', key: 'c' },
  { id: 'transactions', title: 'Transactions', key: 'x' },
  { id: 'nodes', title: 'Nodes', key: 'n' },
];
