export function byId<Found extends HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function copyable(text: string): HTMLElement {
  return make("span", "copyable", make("code", "", text), make("button", "copy", "Copy"));
}

/** Where the browser keeps the clipboard from a page, the text is left selected for the user to copy. */
export async function copy(button: Element): Promise<void> {
  const code = button.previousElementSibling as Element;
  for (const other of document.querySelectorAll("button.copy")) other.textContent = "Copy";
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(code);
    button.textContent = "Selected";
  }
}

export function link(hash: string, text: string): HTMLElement {
  const element = make("a", "", text);
  element.setAttribute("href", hash);
  return element;
}

/** What a reader opens only if they want it. */
export function folded(label: string, ...children: Node[]): HTMLElement {
  return make("details", "fold", make("summary", "", label), ...children);
}
