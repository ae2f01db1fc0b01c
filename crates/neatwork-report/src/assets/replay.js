const FRAMES_A_SECOND = 50;

for (const replay of document.querySelectorAll(".replay")) {
  const data = JSON.parse(replay.querySelector("script").textContent);
  const words = text => (text ? text.split(" ") : []);
  const frames = data.frames.map(([step, status, shapes, position, signals, nodes]) => (
    { step, status: data.statuses[status], shapes, position, signals: words(signals), nodes: words(nodes) }
  ));
  if (!frames.length) continue;
  const [button, slider, counter, status, aside, actors, trail] =
    ["button", "input", "output", ".status", ".aside", ".actors", ".so-far"].map(part => replay.querySelector(part));
  const [cursors, signals, values, boxes] =
    [".cursor", "[data-signal]", "[data-value]", "[data-level]"].map(part => [...replay.querySelectorAll(part)]);
  const level = (frame, box) => Number(frame.nodes[box.dataset.level]?.replace("−", "-")) || 0;
  // Each node is shaded against its own largest value, since inputs may come in any units.
  const peaks = boxes.map(box => Math.max(...frames.map(frame => Math.abs(level(frame, box)))) || 1);
  const hasValues = frame => frame.signals.length > 0;
  const last = frames.length - 1;
  // A short episode, such as a board game, is played slowly enough to follow.
  const pace = Math.min(FRAMES_A_SECOND, Math.max(1, frames.length / 6));
  let animation = null;

  // A network that is not asked at every step keeps showing its last answer.
  function showValues(index) {
    const now = frames[index];
    const frame = frames.slice(0, index + 1).findLast(hasValues) ?? now;
    replay.classList.toggle("held", frame !== now);
    if (hasValues(now)) aside.textContent = "";
    else if (frame === now) aside.textContent = "No answer has been used yet.";
    else aside.textContent = `The values are from the last answer, at step ${frame.step.toLocaleString("en")}.`;
    for (const cursor of cursors) {
      cursor.setAttribute("transform", `translate(${cursor.dataset.span * now.step / (frames[last].step || 1)})`);
    }
    for (const text of signals) text.textContent = frame.signals[text.dataset.signal] ?? "–";
    for (const text of values) text.textContent = frame.nodes[text.dataset.value] ?? "–";
    boxes.forEach((box, index) => {
      box.style.setProperty("--level", Math.abs(level(frame, box)) / peaks[index]);
      box.classList.toggle("negative", level(frame, box) < 0);
    });
  }

  function showStage(frame, index) {
    if (data.follows && frame.position) {
      const view = actors.ownerSVGElement.viewBox.baseVal;
      [view.x, view.y] = [frame.position[0] - view.width / 2, frame.position[1] - view.height / 2];
    }
    actors.replaceChildren(...frame.shapes.map(number => {
      const [classes, outline] = data.paths[number];
      const path = document.createElementNS(actors.namespaceURI, "path");
      path.setAttribute("class", classes);
      path.setAttribute("d", outline);
      return path;
    }));
    const points = frames.slice(0, index + 1).flatMap(earlier => earlier.position ?? []);
    trail.setAttribute("d", points.length ? `M${points.join(" ")}` : "");
  }

  function show(index) {
    const frame = frames[index];
    slider.value = index;
    counter.textContent = `step ${frame.step.toLocaleString("en")}`;
    status.textContent = frame.status;
    showValues(index);
    if (actors) showStage(frame, index);
  }

  function pause() {
    cancelAnimationFrame(animation);
    animation = null;
    button.textContent = "Play";
  }

  function play() {
    const first = slider.valueAsNumber < last - 1 ? slider.valueAsNumber : 0;
    const started = performance.now();
    const tick = () => {
      const index = Math.min(last, first + Math.floor((performance.now() - started) * pace / 1000));
      show(index);
      if (index < last) animation = requestAnimationFrame(tick);
      else pause();
    };
    button.textContent = "Pause";
    tick();
  }

  slider.max = last;
  button.addEventListener("click", () => (animation === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  // It opens on a step that has values. A trail is best seen whole, so there that is the last one.
  show(Math.max(0, frames[0].position && !data.follows ? frames.findLastIndex(hasValues) : frames.findIndex(hasValues)));
}
