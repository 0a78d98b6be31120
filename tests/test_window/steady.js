// Hands the page its answers one at a time, the newest first, and notes each control that one of them moves.
function watchSteadiness() {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const isShown = (control) => control.checkVisibility({ opacityProperty: true });
  function places() {
    const controls = [...document.querySelectorAll("button, input, select, textarea, summary, tr[tabindex]")];
    return new Map(controls.filter(isShown).map((control) => [control, control.getBoundingClientRect()]));
  }

  // The page waits only so long for an answer, and on a busy computer this queue takes longer.
  const later = window.setTimeout;
  window.setTimeout = (work, ms) => later(work, ms >= 2000 ? 50 * ms : ms);

  const [send, held] = [window.fetch, []];
  let [inputs, isStarting] = [0, false];
  window.moved = [];
  window.awaited = 0;
  for (const type of ["click", "keydown", "change", "scroll"]) addEventListener(type, () => inputs++, true);
  window.fetch = async (url, request) => {
    window.awaited++;
    const name = JSON.parse(request.body)?.name;
    const starts = name?.startsWith("start_");
    isStarting ||= starts;
    const answer = await send(url, request);
    await new Promise((release) => held.push({ release, name }));
    if (starts) isStarting = false;
    return answer;
  };

  (async () => {
    for (;;) {
      await frame();
      if (!held.length) continue;
      const [{ release, name }, before, inputsBefore] = [held.pop(), places(), inputs];
      // A run does change the lists that it joins, and the room that its live figures take.
      const isLive = isStarting || document.querySelector("progress[aria-label]");
      release();
      await frame().then(frame).then(frame);
      for (const [control, now] of inputs === inputsBefore && !isLive ? places() : []) {
        const was = before.get(control) ?? now;
        const by = Math.max(Math.abs(now.top - was.top), Math.abs(now.left - was.left));
        if (by > 2)
          window.moved.push(`${name} moved “${control.ariaLabel ?? control.innerText.slice(0, 40)}” by ${by} px`);
      }
      window.awaited--;
    }
  })();
}
