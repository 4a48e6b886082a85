// Lets any part ask for the screen to be drawn again, without knowing what is on it.

let painter;
let asked = false;

export function paintWith(paint) {
  painter = paint;
}

/** Many requests in one turn make one drawing. */
export function redraw() {
  if (asked) return;
  asked = true;
  queueMicrotask(() => {
    asked = false;
    painter();
  });
}

/** An event handler that changes something on the screen. */
export function changing(change) {
  return event => {
    change(event);
    redraw();
  };
}
