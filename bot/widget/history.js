// The conversation, kept for the life of the tab. Each tab has its own, so that "more" typed in
// one never continues a question asked in another.

const FORMAT_VERSION = 1;
const MAX_TURNS = 60;

export class History {
  #key;
  session = null;
  turns = [];
  // For each rated item, the code of the button that was pressed.
  votes = {};
  draft = "";
  isOpen = false;
  theme = null;

  constructor(server) {
    this.#key = `negkb:${FORMAT_VERSION}:${server}`;
    try {
      Object.assign(this, JSON.parse(sessionStorage.getItem(this.#key)));
    } catch {
      // Storage is blocked, and the chat works without it.
    }
  }

  save() {
    try {
      const kept = { ...this, turns: this.turns.slice(-MAX_TURNS) };
      sessionStorage.setItem(this.#key, JSON.stringify(kept));
    } catch {
      // Storage is blocked or full.
    }
  }

  clear() {
    Object.assign(this, { session: null, turns: [], votes: {} });
    this.save();
  }
}
