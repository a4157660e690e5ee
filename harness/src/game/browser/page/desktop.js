// The test's own clipboard, and the files that it drops on the game.

let clipboard = "";

export const clipboardText = () => clipboard;

export function copy(/** @type {string} */ text) {
  clipboard = text;
}

/** A blob that takes no time to read. @type {<B extends Blob>(blob: B, bytes: Bytes) => B} */
const instant = (blob, bytes) =>
  Object.assign(blob, {
    arrayBuffer: async () => bytes.slice().buffer,
    bytes: async () => bytes.slice(),
    text: async () => new TextDecoder().decode(bytes),
  });

export function pinClipboard() {
  const own = {
    readText: async () => clipboard,
    writeText: async (/** @type {string} */ text) => copy(String(text)),
    async read() {
      const bytes = new TextEncoder().encode(clipboard);
      const getType = async () => instant(new Blob([bytes], { type: "text/plain" }), bytes);
      return clipboard ? [{ types: ["text/plain"], getType }] : [];
    },
    async write(/** @type {ClipboardItem[]} */ items) {
      const item = items.find(({ types }) => types.includes("text/plain"));
      copy(item ? await (await item.getType("text/plain")).text() : "");
    },
  };
  Object.defineProperty(navigator, "clipboard", { value: own });
  // The older way would reach the real one.
  const execCommand = document.execCommand.bind(document);
  document.execCommand = (command, ...rest) => {
    if (!["copy", "cut"].includes(command.toLowerCase())) return execCommand(command, ...rest);
    const field = /** @type {HTMLInputElement | null} */ (document.activeElement);
    copy(field?.value?.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined) ?? String(getSelection()));
    return true;
  };
}

/** Once the game's frame is over, as the browser would. */
export function drop(/** @type {string} */ path, /** @type {Bytes} */ bytes) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(instant(new File([bytes], path.replace(/.*[/\\]/s, "")), bytes));
  const target = document.querySelector("canvas") ?? document.body;
  queueMicrotask(() => {
    for (const type of ["dragenter", "dragover", "drop"]) {
      target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }
  });
}
