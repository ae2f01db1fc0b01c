// Pointing at a node picks out its links. Choosing it, by touch, click or keyboard, also narrows the
// table to them.
for (const network of document.querySelectorAll(".network")) {
  const picture = network.querySelector("svg");
  const table = network.querySelector("details");
  const nodeAt = event => event.target.closest("[data-node]")?.dataset.node;
  const touches = (link, node) => link.dataset.ends.split(" ").includes(node);
  let chosen;

  function pickOut(node) {
    for (const other of picture.querySelectorAll("[data-node]")) {
      other.classList.toggle("picked", other.dataset.node === node);
    }
    for (const link of picture.querySelectorAll("[data-ends]")) {
      link.classList.toggle("dimmed", node !== undefined && !touches(link, node));
    }
  }

  function choose(node) {
    chosen = node;
    pickOut(node);
    if (!table) return;
    for (const row of table.querySelectorAll("[data-ends]")) row.hidden = node !== undefined && !touches(row, node);
    const summary = table.querySelector("summary");
    const shown = table.querySelectorAll("[data-ends]:not([hidden])").length.toLocaleString("en");
    const { of } = summary.dataset;
    summary.textContent = node === undefined ? `The weights of ${of}` : `Showing ${shown} of ${of}: those of the chosen node`;
    table.open ||= node !== undefined;
  }

  picture.addEventListener("pointerover", event => pickOut(nodeAt(event) ?? chosen));
  picture.addEventListener("pointerleave", () => pickOut(chosen));
  picture.addEventListener("click", event => choose(nodeAt(event)));
  picture.addEventListener("focusin", event => choose(nodeAt(event)));
  network.addEventListener("keydown", event => event.key === "Escape" && choose(undefined));
}
