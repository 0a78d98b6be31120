// What stands in the way of a keyboard, a screen reader or a reader of Chinese, on the screen as it is now.
async function audit(names) {
  const root = document.documentElement;
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  async function settle(isDone = () => true) {
    do await frame();
    while (!isDone() || document.querySelector("div[aria-busy=true]"));
  }
  async function switchLanguage() {
    const before = root.lang;
    document.getElementById("language").click();
    await settle(() => root.lang !== before);
  }
  async function violations(options) {
    const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
    return violations.map(({ id, nodes: [node] }) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`);
  }

  function untranslated() {
    // A toast keeps the language that it appeared in.
    const verbatim = "pre, code, kbd, bdi, textarea, .mono, .reply, .flowing, .toast, [translate=no]";
    const attributes = ["aria-label", "aria-description", "placeholder", "title", "alt"];
    const wordsOf = (element) => [
      ...[...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
      ...attributes.map((name) => element.getAttribute(name) ?? ""),
    ];
    // Chinese takes in single English terms, but no run of them.
    const english = (words) => (/\p{Script=Han}/u.test(words) ? /([a-z]+ ){3}[a-z]/ : /[a-z]{2}/i);
    const isEnglish = (words) => english(words).test(words.replace(new RegExp(names, "g"), ""));
    const elements = [...document.body.querySelectorAll("*")].filter((element) => !element.closest(verbatim));
    return [...new Set(elements.flatMap(wordsOf).filter(isEnglish))].map((words) => `English: ${words}`);
  }

  await settle();
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const focused = document.activeElement;
  const found = focused !== document.body && scope.contains(focused) ? [] : ["the focus is lost"];
  found.push(...(await violations({})));
  await switchLanguage();
  root.dataset.theme = "dark";
  found.push(...(await violations({ runOnly: ["color-contrast"] })), ...untranslated());
  root.dataset.theme = "light";
  await switchLanguage();
  return found;
}
