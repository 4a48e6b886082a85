// Line icons on a grid of 20.

import { h } from './dom.js';

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  overview: 'M2 10h3.5l2.5-6 4 12 2.5-6H18',
  topics: 'M10 3l7.5 3.5L10 10 2.5 6.5zM2.5 10.25L10 13.75l7.5-3.5M2.5 14l7.5 3.5 7.5-3.5',
  groups: ring(7.5, 6.5, 3) + 'M2 16.5c0-6 11-6 11 0M13.5 3.8a3 3 0 0 1 0 5.4M15.5 12.5c1.5.7 2.5 2 2.5 4',
  pipelines: ring(4.5, 5, 2) + ring(4.5, 15, 2) + ring(15.5, 10, 2) + 'M6.5 5c5 0 2 5 7 5M6.5 15c5 0 2-5 7-5',
  connectors: 'M7 2.5v4M13 2.5v4M4.5 6.5h11v3a5.5 5 0 0 1-11 0zM10 14.5v3.5',
  nodes: 'M3 3.5h14v5.5H3zM3 11h14v5.5H3zM6 6.25h.1M6 13.75h.1',
  transactions: 'M3 7h13l-3-3M17 13H4l3 3',
  store: 'M4 5c0-3 12-3 12 0s-12 3-12 0v10c0 3 12 3 12 0V5M4 10c0 3 12 3 12 0',
  step: 'M4 10h11M11 6l4 4-4 4',
  search: ring(9, 9, 5.5) + 'M13 13l4 4',
  good: ring(10, 10, 7.5) + 'M6.8 10.2l2.2 2.2 4.2-4.6',
  warn: 'M10 3l8 13.5H2zM10 8.5v3.3M10 14.2v.1',
  bad: ring(10, 10, 7.5) + 'M10 6v4.7M10 13.6v.1',
  quiet: ring(10, 10, 7.5) + 'M10 9.5v4.2M10 6.5v.1',
  lock: 'M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3',
  theme: ring(10, 10, 7) + 'M10 3v14M10 7h6M10 10h7M10 13h6',
  keys: 'M2 5h16v10H2zM5.5 8.5h.1M8.5 8.5h.1M11.5 8.5h.1M14.5 8.5h.1M6.5 12h7',
  pause: 'M7 4.5v11M13 4.5v11',
  play: 'M6.5 4l9 6-9 6z',
  right: 'M8 5l5 5-5 5',
};

export function icon(name) {
  return h('svg.icon', { viewBox: '0 0 20 20', 'aria-hidden': true }, h('path', { d: PATHS[name] }));
}
