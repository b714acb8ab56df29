// What each key does. A button or link with `data-key` is pressed by that key.

import { MarkTyping } from "./marks.js";
import { all, one } from "./page.js";
import { sending } from "./server.js";

const SCROLLED_BY = { ArrowDown: 60, ArrowUp: -60 };

export function listenToKeys(form) {
  const marks = form && new MarkTyping(form);

  function undo() {
    if (marks?.takeBack()) return;
    if (!marks?.unsaved) return one("[data-undo]")?.click();
    marks.say("This essay is not saved yet, so Ctrl+Z leaves the others alone.");
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    const inBox = target.matches(".typed-mark");
    const writing = !inBox && target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    const button = all("[data-key]").find((button) => button.dataset.key === key);
    const act = (action) => {
      event.preventDefault();
      if (!event.repeat) action(); // A key held down must not accept one mark after another.
    };
    if (sending) return event.preventDefault();
    // Many keyboards need Alt for a bracket.
    if (event.defaultPrevented || event.isComposing || (event.altKey && !(button && key.length === 1))) return;
    if (key === "Escape") {
      target.blur();
    } else if (marks && key === "Enter") {
      const inComment = target === marks.comment && (command || marks.ranOn);
      if (inComment || !(writing || target.matches("a, button, summary"))) act(() => form.requestSubmit());
    } else if (writing) {
      return;
    } else if (command) {
      if (key === "z") act(undo);
    } else if (button) {
      const movesCaret = inBox && key === "ArrowRight" && target.selectionEnd < target.value.length;
      if (!movesCaret) act(() => button.click());
    } else if (marks && key === "/") {
      act(() => marks.writeComment());
    } else if (marks && key === "Backspace") {
      marks.backspace();
    } else if (inBox && key in SCROLLED_BY) {
      event.preventDefault();
      scrollBy(0, SCROLLED_BY[key]);
    } else if (marks && key.length === 1 && (inBox || key !== " ")) {
      marks.type(event);
    }
  });
}
