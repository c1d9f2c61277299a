// Makes a double click count once. Its first half may change the game and the buttons, and the second would
// then do it again, or press whatever has come under the pointer. Controls with `data-repeats` are meant for it.

/** Not every browser counts taps, so two that are this close in time and place are a double one. */
const [DOUBLE_MILLIS, DOUBLE_PIXELS] = [350, 16];

export function bindClicks() {
  let byFinger = false;
  /** @type {{time: number, x: number, y: number, control: Element | null}} */
  let last = { time: -Infinity, x: 0, y: 0, control: null };
  addEventListener("pointerdown", ({ pointerType }) => (byFinger = pointerType === "touch"), { capture: true });

  /** @param {MouseEvent} event */
  const onClick = (event) => {
    const { target, detail, timeStamp: time, clientX: x, clientY: y } = event;
    // The keyboard and scripts click with no count.
    if (detail === 0 || !(target instanceof Element)) return;
    const control = target.closest("button, [type=checkbox]");
    const isSecond =
      detail > 1 ||
      (byFinger && time - last.time < DOUBLE_MILLIS && Math.hypot(x - last.x, y - last.y) < DOUBLE_PIXELS);
    const isMeant = control === last.control && control?.closest("[data-repeats]");
    last = { time, x, y, control: isSecond ? last.control : control };
    if (control && isSecond && !isMeant) {
      event.preventDefault();
      event.stopPropagation();
    }
    // A button that was clicked gives up the focus, or Space would press it again.
    if (control instanceof HTMLElement && !control.closest("dialog")) control.blur();
  };
  addEventListener("click", onClick, { capture: true });
}
