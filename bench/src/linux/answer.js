// Times an action in the page, until its result has been painted.
const PATIENCE_MS = 20_000;
const FRAME_MS = 1000 / 60;
const LATER_FRAMES = 3;
const $ = (selector) => document.querySelector(selector);
const says = (text) => $("body").textContent.includes(text);
const { callbacks, invoke } = __TAURI_INTERNALS__;
const listeners = callbacks.size;
let start;

/** No call is unanswered, nothing is marked as loading, and every chart in view is there. */
const isSettled = () =>
  callbacks.size <= listeners &&
  !$("[aria-busy=true], [data-holds]") &&
  [...document.images].every((image) => image.complete || image.getBoundingClientRect().top >= innerHeight);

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

/** Only the answer to its question is timed. */
async function clickAndConfirm(name, answer) {
  click(name);
  while (!$("dialog[open]")) await new Promise(requestAnimationFrame);
  click(answer);
}

function fill(label, text) {
  const field = found(find("input", label), label);
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

async function answerMs(action, isShown) {
  start = performance.now();
  await action();
  // Later frames must agree, since a chart is asked for only once its room has been laid out.
  let ends = [];
  while (ends.length <= LATER_FRAMES) {
    const shown = await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, isShown())));
    ends = shown ? [...ends, performance.now() - start] : [];
    if (performance.now() - start > PATIENCE_MS) throw new Error(`${action} was not answered: ${$("body").innerText}`);
  }
  // Other threads paint a frame. Where they are slow, that shows only in the lateness of those that follow.
  return Math.max(ends[0], ends.at(-1) - LATER_FRAMES * FRAME_MS);
}

/** Gives the milliseconds, or what went wrong, which the driver would not pass on. */
const timed = (action, isShown) => answerMs(action, isShown).catch((error) => error.message);
