// The suite's locale and time zone, in place of the machine's.

const FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];

/** Gives how many milliseconds the zone is ahead of UTC at a time. */
function leadOf(/** @type {string} */ timeZone) {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  return (/** @type {number} */ time) => {
    if (Number.isNaN(time)) return time;
    const [, sign, hours = 0, minutes = 0] = format.format(time).match(/GMT([+-])(\d+):(\d+)/) ?? [];
    return (sign === "-" ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
  };
}

function pinZone(/** @type {string} */ timeZone) {
  const [lead, RealDate] = [leadOf(timeZone), Date];
  const local = (/** @type {Date} */ date) => new RealDate(date.getTime() + lead(date.getTime()));
  const fromLocal = (/** @type {number} */ time) => time - lead(time - lead(time));
  const methods = /** @type {Record<string, (this: Date, ...values: number[]) => number>} */ (
    /** @type {unknown} */ (Date.prototype)
  );
  for (const field of [...FIELDS, "Day"]) {
    methods[`get${field}`] = function () {
      return methods[`getUTC${field}`].call(local(this));
    };
  }
  for (const field of FIELDS) {
    methods[`set${field}`] = function (...values) {
      return this.setTime(fromLocal(methods[`setUTC${field}`].apply(local(this), values)));
    };
  }
  methods.getTimezoneOffset = function () {
    return 0 - lead(this.getTime()) / 60_000;
  };
  self.Date = new Proxy(RealDate, {
    construct: (real, values, made) =>
      Reflect.construct(real, values.length > 1 ? [fromLocal(Reflect.apply(real.UTC, real, values))] : values, made),
  });
}

export function placeIn(/** @type {Plan["surroundings"]} */ { locale, time_zone: timeZone }) {
  pinZone(timeZone);
  Object.defineProperties(navigator, { language: { value: locale }, languages: { value: [locale] } });
  const completed = (/** @type {unknown[]} */ [locales, options]) => [
    locales === undefined || (Array.isArray(locales) && locales.length === 0) ? locale : locales,
    { timeZone, ...Object(options) },
  ];
  /** @type {ProxyHandler<Function>} */
  const withDefaults = {
    construct: (real, values) => Reflect.construct(real, completed(values)),
    apply: (real, that, values) => Reflect.apply(real, that, completed(values)),
  };
  /** @type {[object, string[]][]} */
  const localised = [
    [Intl, ["DateTimeFormat", "NumberFormat", "Collator", "PluralRules", "RelativeTimeFormat", "ListFormat"]],
    [Date.prototype, ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]],
    [Number.prototype, ["toLocaleString"]],
  ];
  for (const [holder, names] of localised) {
    for (const name of names) Reflect.set(holder, name, new Proxy(Reflect.get(holder, name), withDefaults));
  }
}
