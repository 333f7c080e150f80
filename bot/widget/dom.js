// Elements are built from nodes and strings, never from markup, so that text stays text.

/** An element, such as h("p.small", { title: "..." }, "text"). Absent children are skipped. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const ICONS = {
  logo: "M5 9h14v7",
  send: "M12 19V5M6 11l6-6 6 6",
  close: "M6 6l12 12M18 6 6 18",
  restart: "M12 5v14M5 12h14",
  theme: "M20 14.5A8.3 8.3 0 0 1 9.5 4 8.3 8.3 0 1 0 20 14.5z",
  link: "M8 16l8-8M9 8h7v7",
  arrow: "M5 12h14M13 6l6 6-6 6",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  yes: "M5 13l4 4L19 7",
  stated: "M6 6l12 12M18 6 6 18",
  inferred: "M4 9c3-4 5-2 8 0s5 4 8 0M4 16c3-4 5-2 8 0s5 4 8 0",
  unknown: "M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.4-2 3M12 19.5v.1",
  interesting: "M12 3.5l2.6 5.4 5.9.8-4.3 4.1 1 5.9-5.2-2.8-5.2 2.8 1-5.9L3.5 9.7l5.9-.8z",
  wrong: "M6 21V4h12l-2.5 4.5L18 13H6",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function iconButton(name, label, click) {
  return h(
    "button.icon-button",
    { type: "button", title: label, "aria-label": label, click },
    icon(name),
  );
}
