// The one modal dialog. The browser keeps the focus in it, and gives it back.

import { draw } from './dom.js';

const dialog = document.body.appendChild(document.createElement('dialog'));
dialog.onclick = event => event.target === dialog && dialog.close();

/** `view` gets a function that draws it again. */
export function openDialog(label, view) {
  const again = () => draw(dialog, view(again));
  dialog.ariaLabel = label;
  draw(dialog);
  again();
  dialog.showModal();
}

export function closeDialog() {
  dialog.close();
}

export function isDialogOpen() {
  return dialog.open;
}
