"""What lies beyond the screen, is covered, is too small or is cut, as the browser has laid the page out."""

CUT_NUMBERS = r"""() => {
  const cut = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  const within = (box, outer) => box.left > outer.left - 1 && box.right < outer.right + 1;
  while (texts.nextNode()) {
    const parent = texts.currentNode.parentElement;
    if (!parent.checkVisibility() || parent.closest(".unseen, .name, .player-name")) continue;
    if (parent.closest(".pin")) continue; // on a photo that is zoomed and moved about
    for (const found of texts.currentNode.data.matchAll(/(?<!\S)[−+]?\d[\d.,½]*(?!\S)/g)) {
      range.setStart(texts.currentNode, found.index);
      range.setEnd(texts.currentNode, found.index + found[0].length);
      const box = range.getBoundingClientRect();
      const frames = [{ left: 0, right: document.documentElement.clientWidth }];
      for (let node = parent; node; node = node.parentElement) {
        const holdsIt = node.matches("td, th, li, button, svg") || getComputedStyle(node).overflowX !== "visible";
        if (holdsIt) frames.push(node.getBoundingClientRect());
      }
      const lines = new Set([...range.getClientRects()].map(({ top }) => top));
      if (lines.size > 1 || !frames.every((frame) => within(box, frame))) cut.push(found[0]);
    }
  }
  return cut;
}"""

_OFF_SCREEN = r"""(scope) => {
  const CONTROLS = ":is(button, .button, input, select):not(.spot)"; // a spot marks a sphere on a picture
  const PICTURES = ".photo, svg.reflection, .board, .leaves, .card-picture, .podium";
  const TEXTS = "h1, p, tr, li, figure";
  const LEAST = { control: 24, picture: 60, prompt: 15 }; // CSS pixels
  const style = getComputedStyle, boxOf = (node) => node.getBoundingClientRect();
  const tabs = !document.querySelector(".moment, dialog") && document.querySelector("nav");
  const foot = tabs && style(tabs).position === "fixed" ? boxOf(tabs).top : innerHeight;
  const root = document.querySelector(scope);

  function faultOf(node) {
    const around = [];
    for (let one = node.parentElement; one !== root; one = one.parentElement) around.push(one);
    const list = around.find((one) => style(one).overflowY === "auto"); // it scrolls within itself
    const box = boxOf(list ?? node);
    const clips = around.filter((one) => !list && (style(one).overflowY === "hidden" || one.matches(".room")));
    const frames = [{ left: 0, top: 0, right: innerWidth, bottom: foot }, ...clips.map(boxOf)];
    const past = (to) => [to.left - box.left, to.top - box.top, box.right - to.right, box.bottom - to.bottom];
    const beyond = Math.max(...frames.flatMap(past));
    if (beyond > 1.5) return `is ${Math.round(beyond)} px out of sight`;
    const least = node.matches(PICTURES) ? LEAST.picture : node.matches(CONTROLS) ? LEAST.control : 0;
    if (Math.min(box.width, box.height) < least) return "is too small";
    const inFront = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (node.matches(`h1, ${CONTROLS}`) && !(list ?? node).contains(inFront)) return "is covered";
    if (!node.matches("h1")) return null;
    if (parseFloat(style(node).fontSize) < LEAST.prompt) return "is too small";
    return style(node).color === style(node.parentElement).backgroundColor ? "is invisible" : null;
  }

  const named = (node) => `${node.localName}.${node.classList} "${(node.ariaLabel ?? node.textContent).slice(0, 30)}"`;
  return [...root.querySelectorAll([CONTROLS, PICTURES, TEXTS])]
    .filter((node) => node.checkVisibility() && !node.closest("[hidden], .unseen") && faultOf(node))
    .map((node) => `${named(node)} ${faultOf(node)}`);
}"""


def faults_on_screen(page, scope):
    """For the prompt, the pictures and the controls in `scope`, and for every number on the page."""
    width, height = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    screen = page.viewport_size
    scrolls = width > screen["width"] or (scope == ".television" and height > screen["height"])
    cut = [f"the number {number} is cut" for number in page.evaluate(CUT_NUMBERS)]
    return page.evaluate(_OFF_SCREEN, scope) + cut + ["the page is larger than the screen"] * scrolls
