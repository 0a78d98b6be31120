// Times an action in the page, to the end of the first frame that shows its result.
const PATIENCE_MS = 20_000;
const $ = (selector) => document.querySelector(selector);
const says = (text) => $("body").textContent.includes(text);
const { callbacks, invoke } = __TAURI_INTERNALS__;
const listeners = callbacks.size;
let start;

/** No call is unanswered, nothing is marked as loading, and every chart is there. */
const isSettled = () =>
  callbacks.size <= listeners && !$("[aria-busy=true]") && [...document.images].every((image) => image.complete);

/** Looking for the element is not the app's time. */
function found(element, name) {
  if (!element) throw new Error(`there is no “${name}” in: ${$("body").innerText}`);
  start = performance.now();
  return element;
}

const click = (name) => found(find("button, input", name), name).click();
const press = (selector) => found($(selector), selector).click();
const go = (screen) => found(find("nav button", screen), screen).click();
const call = (name, args) => invoke("call", { name, args });

function choose(label, option) {
  const list = found(find("select", label), label);
  list.selectedIndex = [...list.options].find(({ text }) => text.toLowerCase().includes(option)).index;
  list.dispatchEvent(new Event("change", { bubbles: true }));
}

async function answerMs(action, isShown) {
  // Asked before the frame is painted, and timed after it.
  const frame = () =>
    new Promise((done) =>
      requestAnimationFrame(() => {
        const shown = isShown();
        setTimeout(() => done(shown && performance.now()));
      }),
    );
  start = performance.now();
  await action();
  // A second frame must agree, since a chart is asked for only once its room has been laid out.
  for (let previous, end; performance.now() - start < PATIENCE_MS; previous = end) {
    end = await frame();
    if (previous && end) return previous - start;
  }
  throw new Error(`${action} was not answered in: ${$("body").innerText}`);
}
