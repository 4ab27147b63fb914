// Making nodes, and bringing the page in line with them.

const byId = id => document.getElementById(id);

// Strings among the children become text nodes, so nothing from the miner is ever read as markup. Arrays are
// flattened, and what is false, null or empty is left out.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// A node is known by its `id` or `data-key`, or else by its place among siblings of its kind.
function keyed(nodes) {
  const byKey = new Map(), counts = new Map();
  for (const node of nodes) {
    const kind = `${node.nodeName} ${node.id ?? ''} ${node.dataset?.key ?? ''}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    byKey.set(`${kind} ${counts.get(kind)}`, node);
  }
  return byKey;
}

// Selected text stands still, as a change would unselect it. A verdict must never be out of date.
function patchText(node, text) {
  if (node.data === text) return;
  const selection = getSelection();
  const isSelected = !selection.isCollapsed && selection.containsNode(node, true);
  if (!isSelected || node.parentNode.closest('#verdict, #state')) node.data = text;
}

function patch(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) return patchText(node, wanted.data);
  for (const name of node.getAttributeNames()) {
    if (name !== 'open' && !wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const {name, value} of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, wanted);
}

function patchChildren(parent, wantedParent) {
  const present = keyed(parent.childNodes), wanted = keyed(wantedParent.childNodes);
  for (const [key, node] of present) {
    if (!wanted.has(key)) node.remove();
  }
  let next = parent.firstChild;
  for (const [key, wantedNode] of wanted) {
    const node = present.get(key) ?? wantedNode;
    if (node !== wantedNode) patch(node, wantedNode);
    if (node === next) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

// Changes only what differs. So the selection, the focus, the scroll position and what is open all stay.
const show = (id, ...children) => patchChildren(byId(id), html('div', {}, children));
