// The only code that builds the page. Whatever is not an element made by h() becomes text, so a
// name or a record can never be markup. Drawing again changes only what differs, which keeps the
// focus, the selection and what was typed.

const SVG = 'http://www.w3.org/2000/svg';

/** Characters that are invisible, or would reorder the text around them. */
const STEERING = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** What each element on the page was last drawn from. */
const drawn = new WeakMap();

class Sketch {
  constructor(tag, attributes, children) {
    this.tag = tag;
    this.attributes = attributes;
    this.children = children;
  }
}

/**
 * Sketches an element: h('a.button', {href, onclick}, 'Text'). The attribute `key` follows an
 * element through a list, and `style` is an object. Null and false are left out.
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  const names = [...classes, attributes?.class].filter(Boolean).join(' ');
  return new Sketch(tag, { ...attributes, class: names || null }, children);
}

/** Makes an element's children those given. */
export function draw(parent, ...children) {
  const wanted = children.flat(Infinity).map(child => (child instanceof Sketch ? child : textOf(child)));
  const keys = new Set(wanted.map(keyOf));
  const keyed = new Map();
  for (const node of [...parent.childNodes]) {
    const key = keyOf(drawn.get(node));
    if (key === undefined) continue;
    if (keys.has(key)) keyed.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const want of wanted) {
    const key = keyOf(want);
    const old = key !== undefined ? keyed.get(key) : next && keyOf(drawn.get(next)) === undefined ? next : null;
    keyed.delete(key);
    const node = old && fits(old, want) ? old : create(parent, want);
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (old && node !== old) old.replaceWith(node);
    update(node, want);
  }
  while (next) {
    const stale = next;
    next = next.nextSibling;
    stale.remove();
  }
}

function textOf(value) {
  if (value === null || value === undefined || value === false) return '';
  return String(value).replace(STEERING, c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
}

function keyOf(want) {
  return want?.attributes?.key;
}

function fits(node, want) {
  return want instanceof Sketch ? node.localName === want.tag : node.nodeType === Node.TEXT_NODE;
}

function create(parent, want) {
  if (!(want instanceof Sketch)) return document.createTextNode(want);
  return document.createElementNS(want.tag === 'svg' ? SVG : parent.namespaceURI, want.tag);
}

function update(node, want) {
  if (!(want instanceof Sketch)) {
    if (node.data !== want) node.data = want;
    return;
  }
  const before = drawn.get(node)?.attributes ?? {};
  drawn.set(node, want);
  draw(node, want.children);
  for (const name of Object.keys({ ...before, ...want.attributes })) {
    if (name !== 'key' && before[name] !== want.attributes[name]) set(node, name, want.attributes[name]);
  }
}

function set(node, name, value) {
  if (name.startsWith('on')) {
    node[name] = value;
  } else if (name === 'style') {
    node.style.cssText = '';
    for (const [property, setting] of Object.entries(value ?? {})) node.style.setProperty(property, setting);
  } else if (name === 'value' && node.matches('input, select')) {
    node.value = value ?? '';
  } else if (name.startsWith('aria-') ? value === null || value === undefined : [null, undefined, false].includes(value)) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, name === 'title' ? textOf(value) : value);
  }
}
