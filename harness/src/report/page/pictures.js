// A screenshot beside its golden, under a slider, or as their difference.

import { fileLink } from "#report/data.js";
import { div, element, fill, remark, span, switcher } from "#report/elements.js";
import { missingText } from "#report/text.js";

/** @type {(outcome: Outcome, pictures: Pictures) => HTMLElement} */
export function picturesView(outcome, pictures) {
  function image(/** @type {keyof Pictures} */ role) {
    const src = fileLink(outcome, pictures[role] ?? "");
    const node = element("img", { src, alt: `The ${role} picture` });
    // A small picture is blown up without blur, so that single pixels show.
    node.onload = () => node.classList.toggle("enlarged", node.naturalWidth < node.clientWidth);
    node.onerror = () => node.replaceWith(remark(missingText(src)));
    return node;
  }

  function figure(/** @type {keyof Pictures} */ role) {
    if (!pictures[role]) return null;
    const link = element("a", { href: fileLink(outcome, pictures[role]), title: "Open at full size" }, image(role));
    return element("figure", null, element("figcaption", null, role), link);
  }

  function slider() {
    const [over, divider] = [image("actual"), span("divider")];
    const range = element("input", { type: "range", "aria-label": "Where the actual picture begins", oninput: move });
    function move() {
      over.style.clipPath = `inset(0 0 0 ${range.value}%)`;
      divider.style.left = `${range.value}%`;
    }
    move();
    const caption = element("figcaption", null, span("", "expected"), span("", "actual"));
    return element("figure", null, caption, div("wipe", image("expected"), over, divider, range));
  }

  /** @type {Record<string, () => Content>} */
  const modes = { "Side by side": () => [figure("expected"), figure("actual"), figure("difference")] };
  if (pictures.expected) modes.Slider = slider;
  if (pictures.difference) modes.Difference = () => figure("difference");
  const [stage, names] = [div("stage"), Object.keys(modes)];
  const buttons = switcher("How to compare the pictures", names, (index) => fill(stage, modes[names[index]]()));
  return div("pictures", names.length > 1 && buttons, stage);
}
