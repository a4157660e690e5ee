// Helpers for the scripts that test the page. It is loaded before the page's own script.

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const texts = (selector) => all(selector).map((node) => node.textContent);
const button = (text) => all("button").find((node) => node.textContent.includes(text));

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 2000) throw new Error(`never held: ${condition}`);
    await new Promise((done) => setTimeout(done, 10));
  }
}

function press(...keys) {
  for (const key of keys) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

function enter(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input"));
}

// Opens a test, and waits for its stills if it has any.
async function visit(name, hasFilm = true) {
  location.hash = `#test=${encodeURIComponent(name)}`;
  await until(() => one("h1").textContent === name && (!hasFilm || one(".screen")));
}

const goTo = (frame) => (one(".timeline").focus(), press("Home", ...Array(frame).fill("ArrowRight")));
const cardText = (title) => all(".card").find((card) => card.querySelector("h2").textContent === title)?.textContent;

// A script that expects some takes them out.
const errors = [];

function probe(script) {
  addEventListener("error", (event) => errors.push(event.message ?? `cannot load ${event.target.src}`), true);
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => errors.push(`blocked ${event.blockedURI}`));
  addEventListener("load", async () => {
    const value = await until(() => one("main h1")).then(script).catch((error) => void errors.push(error.stack));
    const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    parent.postMessage(JSON.stringify({ value, errors }).replace(/[<>&\u00a0]/g, escape), "*");
  });
}
