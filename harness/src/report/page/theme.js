// Light or dark, as the reader has last chosen.

import { button } from "#report/elements.js";

const THEME_KEY = "retake-theme";
const { style } = document.documentElement;

function toggleTheme() {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
}

/** A page in a sandbox may not even look at the storage. @type {(use: (storage: Storage) => void) => void} */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {}
}

withStorage((storage) => style.setProperty("color-scheme", storage.getItem(THEME_KEY)));

export const themeButton = () => button("◐", toggleTheme, "Switch between light and dark");
