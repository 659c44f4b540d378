type Child = Node | string;

/** Strings become text nodes, so nothing in a model is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== "") made.className = className;
  made.append(...children);
  return made;
}

/** Unlike `replaceChildren`, this takes more children than a call can have arguments. */
export function fill<Parent extends HTMLElement>(parent: Parent, children: Iterable<Child>): Parent {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/** A part that takes the focus, so that the keys can scroll it. */
export function scroller(className: string, label: string): HTMLElement {
  const made = element("section", `scroller ${className}`);
  return Object.assign(made, { tabIndex: 0, ariaLabel: label });
}

const EDGE = 22;

/** Scrolls only if the stretch at `top` is near an edge or beyond it, and then puts it in the middle. */
export function reveal(pane: HTMLElement, top: number, height: number, headerHeight = 0): void {
  const room = pane.clientHeight - headerHeight;
  if (top >= pane.scrollTop + EDGE && top + height <= pane.scrollTop + room - EDGE) return;
  pane.scrollTop = top - Math.max(0, room - height) / 2;
}
