// Children that are strings become text, never markup.
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

// Writes only real changes, so that the browser lays out and announces nothing else.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const CONTROL_KEYS = /^(Arrow.*|Home|End|Page.*|Enter| )$/;

// The page around a player has its own uses for these keys, such as going to the next cell.
export function keepKeys(root) {
  root.addEventListener("keydown", (event) => {
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (isPlain && CONTROL_KEYS.test(event.key)) event.stopPropagation();
  });
}

export const uniqueName = () => `cvlab-${Math.random().toString(36).slice(2)}`;

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
