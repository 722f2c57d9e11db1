// Edits that the server has not acknowledged. They outlast a reload, a lost connection and a login.
// Each is kept under its token, so it also outlasts a change of sentence boundaries.

const prefix = `glossator:${document.getElementById("desk").dataset.owner}:`;

export function recall(key) {
  return JSON.parse(localStorage.getItem(prefix + key));
}

export function keep(key, edit) {
  if (edit) localStorage.setItem(prefix + key, JSON.stringify(edit));
  else localStorage.removeItem(prefix + key);
}
