// Commenting on a selected passage, and the bank's suggestions as a comment is typed.

import { all, one } from "./page.js";
import { ask } from "./server.js";

const MOST_SUGGESTED = 4;
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

// Every word that was typed begins one of the comment's. Those that begin alike come first.
function fitting(bank, typed) {
  const [wanted, start] = [wordsOf(typed), typed.trim().toLowerCase()];
  if (start && !wanted.length) return [];
  const found = bank.filter((comment) => {
    const words = wordsOf(comment);
    return comment !== typed && wanted.every((part) => words.some((word) => word.startsWith(part)));
  });
  const begins = (comment) => comment.toLowerCase().startsWith(start);
  return found.sort((first, second) => begins(second) - begins(first)).slice(0, MOST_SUGGESTED);
}

export class Suggestions {
  bank = [];
  offered = [];
  at = -1;
  // Whether an arrow key has chosen one, so that Enter takes it.
  chosen = false;

  constructor(box, number) {
    this.box = box;
    this.list = Object.assign(document.createElement("ul"), { id: `bank-${number}`, className: "bank", hidden: true });
    Object.assign(this.list, { role: "listbox", ariaLabel: "Your earlier comments" });
    box.after(this.list);
    box.ariaAutoComplete = "list";
    box.setAttribute("aria-controls", this.list.id);
    box.addEventListener("focus", () => this.fetch());
    box.addEventListener("input", () => this.suggest());
    box.addEventListener("blur", () => this.show([]));
    box.addEventListener("keydown", (event) => this.press(event));
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  // The line with the caret, up to it.
  get typed() {
    return this.box.value.slice(0, this.box.selectionEnd).split("\n").at(-1);
  }

  async fetch() {
    const quote = this.box.form.elements.words?.value.slice(0, 200) ?? "";
    const reply = await ask(`${this.box.dataset.bank}?${new URLSearchParams({ quote })}`);
    if (reply?.ok) this.bank = await reply.json();
    if (document.activeElement === this.box) this.suggest();
  }

  suggest() {
    const written = this.box.value.split("\n");
    this.chosen = false;
    this.show(fitting(this.bank.filter((comment) => !written.includes(comment)), this.typed), this.typed ? 0 : -1);
  }

  show(offered, at = -1) {
    [this.offered, this.at] = [offered, offered.length ? at : -1];
    const options = offered.map((comment, place) => {
      const option = Object.assign(document.createElement("li"), { id: `${this.list.id}-${place}`, dir: "auto" });
      Object.assign(option, { role: "option", ariaSelected: String(place === at), textContent: comment });
      option.addEventListener("click", () => this.take(comment));
      return option;
    });
    this.list.replaceChildren(...options);
    this.list.hidden = !offered.length;
    this.box.setAttribute("aria-activedescendant", options[at]?.id ?? "");
  }

  press(event) {
    const { key } = event;
    const count = this.offered.length;
    if (!count || event.isComposing || event.shiftKey) return;
    if (key === "ArrowDown" || key === "ArrowUp") {
      this.chosen = true;
      this.show(this.offered, (key === "ArrowDown" ? this.at + 1 : Math.max(this.at, 0) + count - 1) % count);
    } else if (this.at >= 0 && (key === "Tab" || (key === "Enter" && this.chosen))) {
      this.take(this.offered[this.at]);
    } else {
      return;
    }
    event.preventDefault();
  }

  take(comment) {
    const end = this.box.selectionEnd;
    this.box.setRangeText(comment, end - this.typed.length, end, "end");
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
    this.show([]);
  }
}

// The selected words' ends in the original, which counts characters where a browser counts halves.
function selectedIn(essay) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const spans = all("[data-start]:not(.name)", essay)
    .filter((piece) => range.intersectsNode(piece))
    .map((piece) => {
      const text = piece.firstChild;
      const upTo = (offset) => Number(piece.dataset.start) + [...text.data.slice(0, offset)].length;
      const from = range.startContainer === text ? range.startOffset : 0;
      return [upTo(from), upTo(range.endContainer === text ? range.endOffset : text.length)];
    })
    .filter(([start, end]) => start < end);
  const words = range.toString().trim().replace(/\s+/g, " ");
  return spans.length && words ? { start: spans[0][0], end: spans.at(-1)[1], words } : null;
}

export function commentOnPassages(panel) {
  const paper = panel.closest(".paper");
  const form = one("form", panel);
  const { start, end, words, text } = form.elements;
  const fill = (passage) => {
    [start.value, end.value, words.value] = [passage.start, passage.end, passage.words];
    panel.open = true;
  };

  // Not while she drags, when the form would come up under the pointer.
  let dragging = false;
  const follow = () => {
    const passage = !dragging && selectedIn(one(".essay", paper));
    if (!passage) return;
    fill(passage);
    CSS.highlights.set("passage", new Highlight(getSelection().getRangeAt(0).cloneRange()));
  };
  document.addEventListener("selectionchange", follow);
  document.addEventListener("mousedown", () => (dragging = true));
  document.addEventListener("mouseup", () => {
    dragging = false;
    follow();
  });
  panel.addEventListener("toggle", () => panel.open || CSS.highlights.clear());
  one("[data-marking]").addEventListener("submit", (event) => {
    if (!text.value.trim()) return;
    event.preventDefault();
    one("[role=alert]", panel).textContent = "Add this comment, or delete it, before you go on.";
    panel.open = true;
    text.focus();
  });
  paper.addEventListener("click", ({ target }) => {
    if (target.matches("[data-edit]")) {
      fill(target.dataset);
      CSS.highlights.clear();
      text.value = target.dataset.edit;
      text.focus();
    } else if (!panel.contains(target) && !text.value && getSelection().isCollapsed) {
      panel.open = false;
    }
  });
  words.addEventListener("input", () => (start.value = end.value = ""));
  // Before the keys for marks: with words selected, a letter starts the comment.
  document.addEventListener("keydown", (event) => {
    const starts = /^[\p{L}/]$/u.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
    if (starts && !event.target.matches("textarea") && selectedIn(one(".essay", paper))) {
      text.focus();
      event.stopPropagation();
      if (event.key === "/") event.preventDefault();
    } else if (event.key === "Escape" && panel.open) {
      getSelection().removeAllRanges();
      panel.open = Boolean(text.value);
    }
  }, true);
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.defaultPrevented) return;
    event.preventDefault();
    form.requestSubmit();
  });
  // Without a reload, so that she keeps her place in the essay.
  paper.addEventListener("submit", async (event) => {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(event.target));
    const reply = await ask(event.target.action, { method: "POST", body });
    if (!reply) return;
    const now = new DOMParser().parseFromString(await reply.text(), "text/html");
    one("[role=alert]", panel).textContent = reply.ok ? "" : one("main h1 + p", now).textContent;
    if (!reply.ok) return void (panel.open = true);
    for (const part of [".essay", ".notes-on-passages"]) one(part, paper).replaceWith(one(`.paper ${part}`, now));
    if (event.target !== form) return;
    form.reset();
    start.value = end.value = "";
    text.blur();
    panel.open = false;
  });
}
