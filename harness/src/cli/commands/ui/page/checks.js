// The checks that a picked object or value offers.

import { button, div, element, remark } from "#report/elements.js";
import { checkText } from "#report/state.js";

const MOST_OFFERS = 6;

/** A number may be wanted as a limit too. @type {(check: Pair[]) => Pair[][]} */
function withLimits(check) {
  const [name, value] = check[check.length - 1];
  const isNumber = name === "equals" && value.trim() !== "" && Number.isFinite(Number(value));
  return [check, ...(isNumber ? ["min", "max"] : []).map((limit) => check.with(-1, [limit, value]))];
}

/**
 * Those of the chosen line, or else of the object as a whole.
 * @type {(object: GameObject, lines: StateLine[], chosen: StateLine | undefined, add: (check: Pair[]) => void) => Content}
 */
export function offersOf({ locator, role }, lines, chosen, add) {
  /** @type {Pair[][]} */
  const whole = role === "component" && locator ? [[...locator, ["exists", "true"]]] : [];
  const ofLines = lines.flatMap(({ check }) => (check ? [check] : []));
  const checks = chosen ? (chosen.check ? withLimits(chosen.check) : []) : [...ofLines, ...whole];
  const texts = new Map(checks.map((check) => [checkText(check), check]));
  const offers = [...texts].flatMap(([text, check]) => {
    const adder = button("Add", () => add(check), `Add ${text}`);
    return text ? [div("command.offer", element("code", null, text), adder)] : [];
  });
  if (offers.length > MOST_OFFERS)
    return [offers.slice(0, MOST_OFFERS), remark("Choose a value above for its checks.")];
  if (offers.length) return offers;
  return remark(
    locator ? "A check cannot compare this value." : "No attributes find this object alone. Give it a name.",
  );
}
