// Numbers, times and links as the page writes them.

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
/** @type {(value: number) => string} */
export const shortNumber = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
/** @type {(name: string, frame?: number) => string} */
export const testLink = (name, frame) => `#test=${encodeURIComponent(name)}${frame == null ? "" : `&frame=${frame}`}`;
/** @type {(file: string | null) => string} */
export const missingText = (file) => `${file} is missing. Keep the folder retake-data beside this page.`;
/** @type {(search: HTMLInputElement) => string[]} */
export const searchWords = (search) => search.value.toLowerCase().split(/\s+/).filter(Boolean);

/** @type {(seconds: number) => string} */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
