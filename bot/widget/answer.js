// An answer as cards and buttons.

import { h, icon, iconButton } from "./dom.js";

const MARKS = {
  yes: { stated: ["yes", "Yes · stated"], entailed: ["yes", "Yes · entailed"] },
  no: {
    stated: ["stated", "No · stated"],
    entailed: ["stated", "No · entailed"],
    inferred: ["inferred", "Very likely not"],
  },
};

function markOf({ verdict, basis, confidence, peer_share }) {
  // Without an estimate the look-up may have failed, and then nobody knows what is recorded.
  const unknown = (confidence ?? peer_share) == null ? "Unknown" : "Not recorded";
  const [style, label] = MARKS[verdict]?.[basis] ?? ["unknown", unknown];
  return { style, label };
}

export function badge(judged) {
  const { style, label } = markOf(judged);
  // Rounded down, as an inference is never certain.
  const sure = style === "inferred" && judged.confidence != null;
  const percent = sure && ` · ${Math.min(99, Math.floor(judged.confidence * 100))}%`;
  return h(`span.badge.${style}`, {}, icon(style), label, percent);
}

function peerBar(share) {
  if (share == null) return null;
  const percent = Math.round(share * 100);
  const fill = h("span.fill");
  fill.style.width = `${percent}%`;
  const amount = share > 0 && percent === 0 ? "under 1%" : `${percent}%`;
  const track = h("span.track", { "aria-hidden": "true" }, fill);
  return h(
    "span.peers",
    {},
    track,
    h("span", {}, `${amount} of peers`, h("span.roomy", {}, " have it")),
  );
}

function sourceLink(item, title) {
  if (!/^https?:\/\//.test(item.url) || !URL.canParse(item.url)) return null;
  const host = new URL(item.url).hostname.replace(/^www\./, "");
  const site = host === "wikidata.org" ? "Wikidata" : host;
  const attributes = { href: item.url, target: "_blank", rel: "noopener noreferrer" };
  const label = `${item.label ?? title} on ${site} (opens a new tab)`;
  return h("a.quiet", { ...attributes, "aria-label": label }, site, icon("link"));
}

function voteButtons(buttons, title, chat) {
  const elements = buttons.map(({ label, code }) => {
    const click = async () => {
      await chat.vote(buttons[0].code, code);
      showChoice();
    };
    const attributes = { type: "button", title: label, "aria-label": `${label}: ${title}`, click };
    return h(
      "button.quiet.vote",
      attributes,
      icon(label.toLowerCase()),
      h("span.roomy", {}, label),
    );
  });
  const showChoice = () =>
    elements.forEach((element, index) =>
      element.setAttribute("aria-pressed", chat.votedOn(buttons[0].code) === buttons[index].code),
    );
  showChoice();
  return elements;
}

function card(item, number, [why, ...votes], chat) {
  const title = item.text ?? item.label ?? item.id ?? String(item.value);
  const isPlainFact = item.verdict === "yes" && item.basis === "stated";
  const askWhy = () => chat.press(why.code, `Why ${number}?`);
  const tools = h(
    "span.tools",
    {},
    sourceLink(item, title),
    h("button.quiet", { type: "button", "aria-label": `Why: ${title}`, click: askWhy }, why.label),
    voteButtons(votes, title, chat),
  );
  // A sentence's description is that of its object, which needs naming.
  const about = item.description && (item.text && item.label ? `${item.label}: ` : "");
  return h(
    `li.card.${markOf(item).style}`,
    { value: number },
    h("span.rank", { "aria-hidden": "true" }, String(number)),
    h(
      "div.card-body",
      {},
      h(
        "div.card-head",
        {},
        h("strong", {}, title, item.detail && h("span.detail", {}, ` · ${item.detail}`)),
        isPlainFact ? tools : badge(item),
      ),
      item.description && h("p.description", {}, about, item.description),
      !isPlainFact &&
        h("div.card-foot", {}, h("p.reason", {}, item.why), peerBar(item.peer_share), tools),
    ),
  );
}

function queryBlock(query, chat) {
  const copy = async () => {
    await navigator.clipboard.writeText(query);
    chat.notify("Copied.");
  };
  return h(
    "div.query",
    {},
    h(
      "div.query-head",
      {},
      "SPARQL",
      navigator.clipboard && iconButton("copy", "Copy the query", copy),
    ),
    h("pre", { tabindex: 0, role: "group", "aria-label": "SPARQL" }, h("code", {}, query)),
  );
}

function headline({ headline, reading: { sparql } }, chat) {
  const paragraph = (text) => text.trim() && h("p.headline", {}, text.trim());
  if (!sparql || !headline.includes(sparql)) return [paragraph(headline)];
  const [before, ...after] = headline.split(sparql);
  return [paragraph(before), queryBlock(sparql, chat), paragraph(after.join(sparql))];
}

function smallPrint({ items, offset, total, reading, notice, source, as_of }) {
  const parts = [
    items.length &&
      total > items.length &&
      `${offset + 1}–${offset + items.length} of ${total.toLocaleString("en")}`,
    reading.phrase && `Read as: ${reading.phrase}`,
    notice || (source && `Source: ${source}${as_of ? `, ${as_of}` : ""}`),
  ].filter(Boolean);
  return parts.length && h("p.small-print", {}, parts.join(" · "));
}

function chips(buttons, style, chat, extras = []) {
  const chip = ({ label, code }) =>
    h(`button.${style}`, { type: "button", click: () => chat.press(code, label) }, label);
  const elements = [...buttons.map(chip), ...extras];
  return elements.length && h("div.chips", {}, elements);
}

export function renderReply({ answer, choices, follow_ups, votes, items }, chat) {
  const cards = answer.items.map((item, index) =>
    card(item, answer.offset + index + 1, items[index], chat),
  );
  return h(
    "div.answer",
    {},
    answer.verdict && h("div.verdict", {}, badge(answer), peerBar(answer.peer_share)),
    headline(answer, chat),
    cards.length && h("ol.cards", { role: "list" }, cards),
    chips(choices, "chip.choice", chat),
    chips(follow_ups, "chip", chat, voteButtons(votes, "this answer", chat)),
    smallPrint(answer),
  );
}
