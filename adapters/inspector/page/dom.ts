/** Builds elements. Strings only ever become text nodes or attribute values, never markup. */

export type Child = Node | string | null | undefined | false;

type Attributes = Record<string, string | number | boolean | null | undefined | ((event: Event) => void)>;

function fill<E extends Element>(element: E, classes: string[], attributes: Attributes, children: Child[]): E {
  if (classes.length > 0) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  return show(element, children);
}

/** An element from `tag.class.class`. An attribute that is a function listens for the event of its name. */
export function html(selector: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag!), classes, attributes, children);
}

/** Like {@link html}, for SVG. */
export function svg(selector: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag!), classes, attributes, children);
}

/** Replaces an element's children. Keyboard focus stays on the control with the same `data-key`. */
export function show<E extends Element>(element: E, children: Child[]): E {
  const focused = element.firstChild && element.contains(document.activeElement) &&
    document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...children.filter((child): child is Node | string => !!child));
  if (focused) element.querySelector<HTMLElement>(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
  return element;
}

/** A titled panel. `aside` goes beside the title. */
export function card(name: string, title: string, aside: Child[], ...body: Child[]): HTMLElement {
  return html(
    `section.card.${name}`,
    { "aria-label": title },
    html("header", {}, html("h2", {}, title), ...aside),
    ...body,
  );
}

/** Makes `current` the one element of `container` that is marked as current. True when it was not already. */
export function markCurrent(container: Element, current: Element | undefined): boolean {
  if (current?.hasAttribute("aria-current")) return false;
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  return true;
}

/** Scrolls a box, and not the page, until a row is in sight below the `covered` pixels at its top. */
export function reveal(box: HTMLElement, row: Element, covered = 0): void {
  const outer = box.getBoundingClientRect();
  const { top, bottom } = row.getBoundingClientRect();
  const above = top - outer.top - covered;
  box.scrollTop += above < 0 ? above : Math.min(above, Math.max(0, bottom - outer.bottom));
}
