// The chat: its frame, and the turns of the conversation.

import { renderReply } from "./answer.js";
import { Client, newId } from "./client.js";
import { h, icon, iconButton } from "./dom.js";
import { History } from "./history.js";
import { renderWelcome } from "./welcome.js";

const NOTE_MS = 4000;
const FINAL_REFUSALS = ["too_long", "expired", "bad_request"];

export function mountChat(server, options) {
  const parent = options.target ? document.querySelector(options.target) : document.body;
  if (!parent) throw new Error(`negkb: no element matches data-target="${options.target}".`);
  const chat = new Chat(server, { mode: options.target ? "inline" : "bubble", ...options });
  const host = document.createElement("negkb-chat");
  const styles = ["frame", "answer"].map((name) =>
    h("link", { rel: "stylesheet", href: new URL(`widget/${name}.css`, server) }),
  );
  const shadow = host.attachShadow({ mode: "open" });
  shadow.append(...styles);
  parent.append(host);
  const loads = styles.map(
    (link) => new Promise((resolve) => link.addEventListener("load", resolve)),
  );
  Promise.all(loads).then(() => {
    shadow.append(chat.root);
    chat.start();
  });
}

class Chat {
  #views = new Map();
  #isSending = false;
  #hasStarted = false;
  #noteTimer;

  constructor(server, { mode, title = "negkb", theme, accent }) {
    this.mode = mode;
    this.history = new History(server);
    this.client = new Client(server, this.history, (isUp) => (this.banner.hidden = isUp));
    this.#build(title);
    if (accent) this.root.style.setProperty("--brand", accent);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    this.showTheme = () => {
      this.root.dataset.theme = this.history.theme ?? theme ?? (dark.matches ? "dark" : "light");
    };
    dark.addEventListener("change", this.showTheme);
    this.showTheme();
  }

  #build(title) {
    const isBubble = this.mode === "bubble";
    this.welcome = h("div.welcome");
    this.log = h("div.log", { role: "log", "aria-live": "off", "aria-label": "Conversation" });
    this.scroller = h("div.scroller", {}, h("div.column", {}, this.welcome, this.log));
    this.banner = h("p.banner", { role: "alert", hidden: "" }, "Connection lost. Trying again…");
    this.note = h("p.note", { role: "status" });
    // Reading out ten cards would take minutes, so only an answer's opening is announced.
    this.announcer = h("p.unseen", { "aria-live": "polite" });
    const header = h(
      "header",
      {},
      h("span.logo", {}, icon("logo")),
      h(
        this.mode === "page" ? "h1.name" : "p.name",
        {},
        title,
        h("small", {}, "Knows what is not true"),
      ),
      iconButton("restart", "New conversation", () => this.#startOver()),
      iconButton("theme", "Switch between light and dark", () => this.#switchTheme()),
      isBubble && iconButton("close", "Close the chat", () => this.#setOpen(false, true)),
    );
    const role = { page: "main", inline: "region", bubble: "dialog" }[this.mode];
    const foot = h("div.foot", {}, this.banner, this.note, this.#composer());
    this.panel = h(
      "section.panel",
      { role, "aria-label": `${title} chat` },
      header,
      this.scroller,
      foot,
      this.announcer,
    );
    const toggle = () => this.#setOpen(this.panel.hidden, true);
    this.launcher =
      isBubble &&
      h(
        "button.launcher",
        { type: "button", "aria-label": `${title} chat`, click: toggle },
        icon("logo"),
      );
    const keydown = (event) => {
      // Or the site's own shortcuts would fire as one types.
      event.stopPropagation();
      if (isBubble && event.key === "Escape") this.#setOpen(false, true);
    };
    this.root = h(`div.root.${this.mode}`, { lang: "en", keydown }, this.panel, this.launcher);
  }

  #composer() {
    const submit = (event) => {
      event.preventDefault();
      const text = this.input.value.trim();
      if (!text) return;
      this.input.value = "";
      this.#onInput();
      this.ask(text);
    };
    this.input = h("textarea", {
      rows: 1,
      placeholder: "Ask a question…",
      "aria-label": "Your question",
      enterkeyhint: "send",
      input: () => this.#onInput(),
      keydown: (event) => {
        if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
      },
    });
    this.input.value = this.history.draft;
    return h(
      "form.composer",
      { submit },
      this.input,
      h("button.send", { "aria-label": "Send" }, icon("send")),
    );
  }

  #onInput() {
    this.history.draft = this.input.value;
    this.input.style.height = "auto";
    this.input.style.height = `${this.input.scrollHeight}px`;
  }

  start() {
    addEventListener("pagehide", () => this.history.save());
    this.#setOpen(this.mode !== "bubble" || this.history.isOpen, this.mode === "page");
  }

  #setOpen(isOpen, takeFocus) {
    this.panel.hidden = !isOpen;
    this.history.isOpen = isOpen;
    if (this.launcher) this.launcher.setAttribute("aria-expanded", isOpen);
    if (takeFocus) (isOpen ? this.input : this.launcher).focus();
    // A visitor who never opens the chat costs the server nothing.
    if (isOpen && !this.#hasStarted) {
      this.#hasStarted = true;
      this.#showWelcome();
      this.history.turns.forEach((turn) => this.#show(turn));
      this.#reveal(this.history.turns.at(-1), "instant");
      this.#sendWaiting();
    }
  }

  async #showWelcome() {
    const show = (content) =>
      this.welcome.replaceChildren(...renderWelcome(content, (text) => this.ask(text)));
    show({});
    show(await this.client.welcome().catch((refusal) => ({ notice: refusal.message })));
  }

  #switchTheme() {
    this.history.theme = this.root.dataset.theme === "dark" ? "light" : "dark";
    this.showTheme();
  }

  #startOver() {
    this.history.clear();
    this.#views.clear();
    this.log.replaceChildren();
    this.welcome.hidden = false;
    this.input.focus();
  }

  ask(text) {
    this.#add({ shown: text, message: { id: newId(), text } });
  }

  press(button, shown) {
    this.#add({ shown, message: { id: newId(), button } });
  }

  votedOn(item) {
    return this.history.votes[item];
  }

  async vote(item, button) {
    try {
      this.notify((await this.client.send({ id: newId(), button })).note);
      this.history.votes[item] = button;
      this.history.save();
    } catch (refusal) {
      this.notify(refusal.message);
    }
  }

  notify(text) {
    this.note.textContent = text;
    clearTimeout(this.#noteTimer);
    this.#noteTimer = setTimeout(() => (this.note.textContent = ""), NOTE_MS);
  }

  #add(turn) {
    const focused = this.root.getRootNode().activeElement;
    this.history.turns.push(turn);
    this.history.save();
    this.#show(turn);
    this.#reveal(turn);
    // The pressed button is now hidden or far above. A phone's keyboard would cover the answer.
    if (focused !== this.input) {
      const next = matchMedia("(pointer: coarse)").matches ? this.#views.get(turn) : this.input;
      next.focus({ preventScroll: true });
    }
    this.#sendWaiting();
  }

  /** One at a time and in order, as a follow-up depends on the answer before it. */
  async #sendWaiting() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let turn; (turn = this.history.turns.find(isWaiting));) {
      try {
        turn.replies = (await this.client.send(turn.message)).replies;
      } catch (refusal) {
        turn.refusal = { reason: refusal.reason, message: refusal.message };
      }
      if (!this.history.turns.includes(turn)) continue;
      this.history.save();
      this.#show(turn);
      this.#reveal(turn);
      this.announcer.replaceChildren(h("span", {}, announcement(turn)));
    }
    this.#isSending = false;
  }

  #show(turn) {
    if (!this.#views.has(turn)) {
      const question = h("h2.question", {}, h("span.unseen", {}, "You: "), turn.shown);
      const view = h("article.turn", { tabindex: -1 }, question, h("div.reply"));
      this.#views.set(turn, this.log.appendChild(view));
    }
    this.welcome.hidden = true;
    const body = h("div.reply-body", {}, this.#reply(turn));
    this.#views.get(turn).lastChild.replaceChildren(h("span.logo", {}, icon("logo")), body);
  }

  #reply({ shown, message, replies, refusal }) {
    if (replies) return replies.map((reply) => renderReply(reply, this));
    if (!refusal)
      return h("div.typing", { role: "img", "aria-label": "Answering" }, h("i"), h("i"), h("i"));
    const again = () => this.#add({ shown, message: { ...message, id: newId() } });
    const retry = h("button.chip", { type: "button", click: again }, "Try again");
    return h(
      "div.refusal",
      {},
      h("p", {}, refusal.message),
      !FINAL_REFUSALS.includes(refusal.reason) && retry,
    );
  }

  /** A long answer is read from its top. The site's own page is not scrolled. */
  #reveal(turn, behavior = "auto") {
    if (turn) this.scroller.scrollTo({ top: this.#views.get(turn).offsetTop, behavior });
  }
}

function isWaiting(turn) {
  return !turn.replies && !turn.refusal;
}

function announcement({ replies, refusal }) {
  const opening = ({ answer: { headline, items } }) =>
    items.length ? `${headline} Results listed: ${items.length}.` : headline;
  return refusal ? refusal.message : replies.map(opening).join(" ");
}
