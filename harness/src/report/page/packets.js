// The packets between peers, as tracks of the timeline.

import { div, element } from "#report/elements.js";
import { count } from "#report/text.js";

/** @type {(slots: LinkTraffic["slots"]) => string} */
function tally(slots) {
  const [sent, lost] = [0, 1].map((kind) => slots.reduce((sum, slot) => sum + slot[kind], 0));
  return `${count(sent, "packet")}, ${lost} lost`;
}

/** @type {(link: LinkTraffic) => HTMLElement} */
export function packetLabel({ from, to, slots }) {
  const name = `${from} → ${to}`;
  return element("div", { title: `${name}: ${tally(slots)}` }, div("", name), div("values", tally(slots)));
}

/** A column for each stretch of frames, with the lost packets on top. @type {(link: LinkTraffic, view: Axis) => HTMLElement} */
export function packetTrack({ every, slots }, view) {
  const most = Math.max(1, ...slots.map(([sent]) => sent));
  const columns = slots.map(([sent, lost], index) => {
    const [start, end] = [index * every, (index + 1) * every];
    if (!sent || !view.shows(start, end)) return null;
    const frames = every === 1 ? `frame ${start}` : `frames ${start} to ${end - 1}`;
    const style = { ...view.stretch(start, end), height: `${(sent / most) * 85}%` };
    const loss = lost > 0 && element("span.lost", { style: { height: `${(lost / sent) * 100}%` } });
    return element("span.packets", { title: `${tally([[sent, lost]])}\n${frames}`, style }, loss);
  });
  return div("track", columns);
}
