// Builds elements. Text only ever goes in as text nodes, so a name cannot become markup.

function build(element, classes, parts) {
  if (classes.length) element.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part == null || part === false) continue;
    if (part.constructor !== Object) {
      element.append(part);
      continue;
    }
    for (const [key, value] of Object.entries(part)) {
      if (value == null || value === false) continue;
      if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
      else if (key.startsWith("--")) element.style.setProperty(key, value);
      else element.setAttribute(key, value === true ? "" : value);
    }
  }
  return element;
}

// el("a.button", {href}, "text", children): a plain object holds attributes, listeners and --properties.
export function el(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

export function fill(element, ...parts) {
  element.replaceChildren();
  return build(element, [], parts);
}

// Isolated, so that a name in a right-to-left script cannot reorder the words around it.
export const botName = (name) => el("bdi.name", { title: name }, name);

export const count = (number) => number.toLocaleString("en");

export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

export function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 2 : 0)} ms`;
}

export const notice = (words) => el("p.notice", { role: "status" }, words[0].toUpperCase() + words.slice(1));
