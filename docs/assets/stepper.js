// Show a stepper's figures one at a time, under controls that move between them.
for (const stepper of document.querySelectorAll(".stepper")) {
  const frames = [...stepper.querySelectorAll("figure")];
  const last = frames.length - 1;
  stepper.insertAdjacentHTML(
    "afterbegin",
    `<div class="controls">
      <button type="button">Back</button>
      <button type="button">Next</button>
      <button type="button">Play</button>
      <input type="range" min="0" max="${last}" value="0" aria-label="Step">
      <output></output>
    </div>`,
  );
  const [back, next, play, slider, counter] = stepper.firstElementChild.children;
  let current = 0;
  let timer = null;

  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const show = (step) => {
    current = slider.value = step;
    frames.forEach((frame, number) => frame.classList.toggle("away", number !== step));
    counter.textContent = `${step + 1} of ${frames.length}`;
    back.disabled = step === 0;
    next.disabled = step === last;
    if (step === last) pause();
  };
  const jump = (step) => {
    pause();
    show(step);
  };

  back.onclick = () => jump(current - 1);
  next.onclick = () => jump(current + 1);
  slider.oninput = () => jump(slider.valueAsNumber);
  play.onclick = () => {
    if (timer) return pause();
    play.textContent = "Pause";
    timer = setInterval(() => show(current + 1), 1200);
    if (current === last) show(0);
  };
  stepper.classList.add("ready");
  show(0);
}
