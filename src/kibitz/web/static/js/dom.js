// Screens describe their elements with h(), and patch() changes only what differs, so that a live update
// never takes away focus, a half-typed name or a drag. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked", "selected"]);
const described = new WeakMap();

/** h("button.big", {onclick}, "text"). The properties can be left out; `key` names one of several alike. */
export function h(selector, ...rest) {
  const hasProperties = rest[0]?.constructor === Object && !("selector" in rest[0]);
  const properties = hasProperties ? rest.shift() : {};
  return { selector, properties, children: rest };
}

export function patch(parent, content) {
  const wanted = [content].flat(Infinity).filter((one) => one || one === 0);
  const spare = [...parent.childNodes];
  const nodes = wanted.map((one) => {
    const index = spare.findIndex((node) => identity(described.get(node)) === identity(one));
    return index < 0 ? create(one, parent) : spare.splice(index, 1)[0];
  });
  spare.forEach((node) => node.remove());
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    update(node, wanted[index]);
  });
}

function identity(one) {
  if (one === undefined) return null;
  return one.selector ? `${one.selector}#${one.properties.key}` : "text";
}

function create(one, parent) {
  if (!one.selector) return document.createTextNode("");
  const [tag] = one.selector.split(".");
  return tag === "svg" || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
}

function update(node, one) {
  const before = described.get(node);
  described.set(node, one);
  if (!one.selector) {
    if (node.data !== String(one)) node.data = one;
    return;
  }
  patch(node, one.children);
  const [old, now] = [before, one].map(allProperties);
  for (const name of new Set([...Object.keys(old), ...Object.keys(now)])) {
    if (old[name] !== now[name]) assign(node, name, now[name]);
  }
  if (!before) one.properties.mounted?.(node);
}

function allProperties(one) {
  if (!one) return {};
  const { key, mounted, ...properties } = one.properties;
  const classes = [...one.selector.split(".").slice(1), properties.class].flat().filter(Boolean);
  return { ...properties, class: classes.join(" ") || null };
}

function assign(node, name, value) {
  if (name.startsWith("on")) {
    node[name] = value || null;
  } else if (name === "style") {
    for (const [property, text] of Object.entries(value ?? {})) node.style.setProperty(property, text);
  } else if (LIVE_PROPERTIES.has(name)) {
    if (node[name] !== value) node[name] = value ?? "";
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}
