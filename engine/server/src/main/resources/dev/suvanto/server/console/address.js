// Where the console is. All of it is in the fragment, so every view can be linked to.

/** link(['topics', name], {partition: 3}) */
export function link(segments, fields = {}) {
  return '#/' + encode(segments, fields);
}

/** A path and its query. Empty fields are left out. */
export function encode(segments, fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined && value !== '');
  const query = String(new URLSearchParams(given));
  return segments.map(encodeURIComponent).join('/') + (query && '?' + query);
}

export function go(target) {
  if (location.hash === target) dispatchEvent(new Event('hashchange'));
  else location.hash = target;
}

/** The segments are null if the address is not well formed. */
export function here() {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  const fields = Object.fromEntries(new URLSearchParams(query));
  try {
    return { path, segments: path ? path.split('/').map(decodeURIComponent) : [], fields };
  } catch {
    return { path, segments: null, fields };
  }
}
