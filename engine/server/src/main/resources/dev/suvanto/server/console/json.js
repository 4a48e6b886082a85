// A key or a value as coloured JSON.

import { isNumber } from './api.js';
import { h } from './dom.js';
import { quiet } from './parts.js';

const LINE_CHARACTERS = 300;

/** Past this, drawing a value takes longer than anyone would wait, and nobody reads it. */
const WHOLE_CHARACTERS = 200_000;

/** As much as may fit on a line. */
export function jsonLine(value) {
  return h('code', null, written(value, '', LINE_CHARACTERS, '…'));
}

export function jsonBlock(value) {
  return h('pre', null, written(value, '  ', WHOLE_CHARACTERS, quiet(' … The rest is too long to show. Read it with suvanto consume.')));
}

/** Text is shown as it is at the top, and quoted within JSON. */
function written(value, indent, room, more) {
  const pieces = [];
  for (const [text, kind] of typeof value === 'string' && value ? [[value]] : tokens(value, indent, '\n')) {
    const shown = text.slice(0, room);
    pieces.push(kind ? h('span', { class: 'json-' + kind }, shown) : shown);
    room -= text.length;
    if (room < 0) return [...pieces, more];
  }
  return pieces;
}

function* tokens(value, indent, margin) {
  if (typeof value === 'string') {
    yield [JSON.stringify(value), 'text'];
  } else if (value === null || typeof value === 'boolean' || isNumber(value)) {
    yield [String(value), 'scalar'];
  } else {
    const isList = Array.isArray(value);
    let any = false;
    yield [isList ? '[' : '{'];
    for (const [name, item] of Object.entries(value)) {
      yield [(any ? ',' : '') + (indent ? margin + indent : any ? ' ' : '')];
      if (!isList) yield [JSON.stringify(name) + ': ', 'name'];
      yield* tokens(item, indent, margin + indent);
      any = true;
    }
    yield [(indent && any ? margin : '') + (isList ? ']' : '}')];
  }
}
