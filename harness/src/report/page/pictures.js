// A screenshot beside its golden, under a slider, or as their difference.

function picturesView(outcome, pictures) {
  // A small picture is blown up without blur, so that single pixels show.
  const onload = ({ target }) => target.classList.toggle("enlarged", target.naturalWidth < target.clientWidth);
  const onerror = ({ target }) => target.replaceWith(element("p.remark", null, missingText(target.getAttribute("src"))));
  const image = (role) => element("img", { src: fileLink(outcome, pictures[role]), alt: `The ${role} picture`, onload, onerror });
  const figure = (role) => pictures[role] && element("figure", null,
    element("figcaption", null, role),
    element("a", { href: fileLink(outcome, pictures[role]), title: "Open at full size" }, image(role)));

  function slider() {
    const over = image("actual");
    const divider = element("span.divider");
    const range = element("input", { type: "range", min: 0, max: 100, value: 50, "aria-label": "Where the actual picture begins" });
    const move = () => {
      over.style.clipPath = `inset(0 0 0 ${range.value}%)`;
      divider.style.left = `${range.value}%`;
    };
    range.addEventListener("input", move);
    move();
    return element("figure", null,
      element("figcaption", null, element("span", null, "expected"), element("span", null, "actual")),
      element("div.wipe", null, image("expected"), over, divider, range));
  }

  const modes = [
    ["Side by side", () => ["expected", "actual", "difference"].map(figure)],
    pictures.expected && ["Slider", slider],
    pictures.difference && ["Difference", () => figure("difference")],
  ].filter(Boolean);
  const stage = element("div.stage");
  const buttons = switcher("How to compare the pictures", modes.map(([name]) => name), (index) => fill(stage, modes[index][1]()));
  return element("div.pictures", null, modes.length > 1 && buttons, stage);
}

