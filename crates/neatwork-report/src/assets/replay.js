const FRAMES_A_SECOND = 50;

for (const replay of document.querySelectorAll(".replay")) {
  const { steps, shapes, paths, trail, follows } = JSON.parse(replay.querySelector("script").textContent);
  const [button, slider, counter, actors] = ["button", "input", "output", ".actors"].map(part => replay.querySelector(part));
  const last = steps.length - 1;
  // A short episode, such as a board game, is played slowly enough to follow.
  const pace = Math.min(FRAMES_A_SECOND, Math.max(1.5, steps.length / 6));
  let animation = null;

  function show(frame) {
    slider.value = frame;
    counter.textContent = `step ${steps[frame]}`;
    for (const cursor of replay.querySelectorAll(".cursor")) {
      cursor.setAttribute("transform", `translate(${cursor.dataset.span * steps[frame] / (steps[last] || 1)})`);
    }
    if (!actors) return;
    if (follows && trail[frame]) {
      const view = actors.ownerSVGElement.viewBox.baseVal;
      [view.x, view.y] = [trail[frame][0] - view.width / 2, trail[frame][1] - view.height / 2];
    }
    actors.replaceChildren(...shapes[frame].map(number => {
      const [classes, data] = paths[number];
      const path = document.createElementNS(actors.namespaceURI, "path");
      path.setAttribute("class", classes);
      path.setAttribute("d", data);
      return path;
    }));
    replay.querySelector(".trail").setAttribute("d", trail.length ? `M${trail.slice(0, frame + 1).join(" ")}` : "");
  }

  function pause() {
    cancelAnimationFrame(animation);
    animation = null;
    button.textContent = "Play";
  }

  function play() {
    const first = slider.valueAsNumber < last ? slider.valueAsNumber : 0;
    const started = performance.now();
    const tick = () => {
      const frame = Math.min(last, first + Math.floor((performance.now() - started) * pace / 1000));
      show(frame);
      if (frame < last) animation = requestAnimationFrame(tick);
      else pause();
    };
    button.textContent = "Pause";
    tick();
  }

  button.addEventListener("click", () => (animation === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  // A trail is best seen whole, until it is played.
  show(trail?.length && !follows ? last : 0);
}
