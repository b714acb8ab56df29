// Typing marks. Each trait has a box that holds just what was typed, and its buttons follow the box.

import { all, one } from "./page.js";

const spelt = (text) => text.toLowerCase().trimStart().replace(",", ".");
const isDigit = (character) => /\d/.test(character ?? "");
const isLetter = (character) => /\p{L}/u.test(character ?? "");

class Trait {
  constructor(element) {
    this.box = one(".typed-mark", element);
    this.buttons = all("[type=radio]", element);
    this.box.hidden = false;
    for (const button of this.buttons) button.tabIndex = -1;
  }

  get typed() {
    return spelt(this.box.value).trimEnd();
  }

  beginningWith(text) {
    return this.buttons.filter((button) => spelt(button.value).startsWith(text));
  }

  // The mark as it is spelt, or the only word that begins so.
  get chosen() {
    const { typed } = this;
    const possible = typed ? this.beginningWith(typed) : [];
    const word = possible.length === 1 && isLetter(spelt(possible[0].value)[typed.length]);
    return word ? possible[0] : possible.find((button) => spelt(button.value) === typed);
  }

  // A scale that is too long for buttons is checked by the server.
  get hasMark() {
    return this.buttons.length ? Boolean(this.chosen) : /^-?[\d.]+$/.test(this.typed);
  }

  get finished() {
    return this.chosen && spelt(this.chosen.value) === this.typed && this.beginningWith(this.typed).length === 1;
  }

  // Where 10 is a mark, 12 is one wrong mark and not two right ones.
  takes(key) {
    if (!this.hasMark || this.beginningWith(spelt(this.box.value + key)).length) return true;
    if (!isDigit(key)) return !isLetter(key) && key !== " ";
    const next = this.beginningWith(this.typed).map((button) => spelt(button.value)[this.typed.length]);
    return !this.buttons.length || next.some(isDigit);
  }

  show() {
    const { chosen, typed } = this;
    for (const button of this.buttons) button.checked = button === chosen;
    this.box.ariaInvalid = String(Boolean(this.buttons.length && !this.beginningWith(typed).length));
  }
}

export class MarkTyping {
  at = 0;
  // Whether the box at `at` has been typed in since it was reached. If not, a key replaces its mark.
  begun = false;
  // Whether that box had a mark when it was reached.
  replacing = false;
  // Whether words typed after the last mark have run on into the comment.
  ranOn = false;

  constructor(form) {
    this.form = form;
    this.comment = one("[name=comment]", form);
    this.traits = all("[data-trait]", form).map((element) => new Trait(element));
    this.history = [this.values];
    this.at = Math.max(this.traits.findIndex((trait) => !trait.typed), 0);
    this.traits.forEach((trait, at) => this.follow(trait, at));
    this.comment.addEventListener("blur", () => (this.ranOn = false));
    form.addEventListener("input", () => this.changed());
    form.addEventListener("submit", (event) => {
      const blank = this.traits.findIndex((trait) => !trait.typed);
      if (blank < 0 || event.submitter?.formNoValidate) return;
      event.preventDefault();
      this.goTo(blank);
      this.say("Give a mark here first.");
    });
    this.show();
  }

  get values() {
    return this.traits.map((trait) => trait.box.value);
  }

  get atLast() {
    return this.at === this.traits.length - 1;
  }

  follow(trait, at) {
    trait.box.addEventListener("focus", () => {
      [this.at, this.begun, this.replacing] = [at, false, Boolean(trait.typed)];
      this.show();
    });
    trait.box.addEventListener("blur", () => {
      if (this.begun && trait.hasMark && !this.atLast) this.at += 1;
      this.begun = false;
      this.show();
    });
    trait.box.addEventListener("input", (event) => {
      this.begun = true;
      if (event.inputType === "insertText" && trait.finished && !this.atLast) this.goTo(at + 1);
    });
    for (const button of trait.buttons) {
      button.addEventListener("click", () => {
        // A button that kept the focus would take the arrow keys, and change the mark.
        document.activeElement.blur();
        trait.box.value = button.value;
        this.at = Math.min(at + 1, this.traits.length - 1);
      });
    }
  }

  goTo(at) {
    const { box } = this.traits[at];
    box.focus();
    box.select();
  }

  // Moves the focus to where the key belongs. The browser then types it there.
  type(event) {
    const trait = this.traits[this.at];
    if (document.activeElement !== trait.box) return this.goTo(this.at);
    const atEnd = this.begun && trait.box.selectionStart === trait.box.value.length;
    if (!this.begun && event.key === " ") return event.preventDefault();
    if (!atEnd || trait.takes(event.key)) return;
    if (!this.atLast) {
      if (event.key === " ") event.preventDefault();
      this.goTo(this.at + 1);
    } else if (isLetter(event.key) && !this.replacing && !isLetter(trait.box.value.at(-1))) {
      // "Clear idea" is no C, nor is "a good idea" an A in place of her B. Those stay, to be refused.
      this.writeComment(true);
    }
  }

  backspace() {
    const { box } = this.traits[this.at];
    const inBox = document.activeElement === box;
    const untouched = !inBox || (!this.begun && box.selectionStart === 0) || !box.value;
    const back = untouched && this.at > 0 && (inBox || !box.value);
    if (inBox && !back) return;
    const earlier = this.traits[this.at - back].box;
    earlier.focus();
    earlier.setSelectionRange(earlier.value.length, earlier.value.length);
  }

  writeComment(ranOn = false) {
    const { comment } = this;
    comment.focus();
    if (ranOn && /\S$/.test(comment.value)) comment.value += " ";
    comment.setSelectionRange(comment.value.length, comment.value.length);
    this.ranOn = ranOn;
  }

  // Takes back the last change to the marks on this page, and says whether there was one.
  takeBack() {
    if (this.history.length < 2) return false;
    const [before, after] = this.history.splice(-2);
    this.traits.forEach((trait, at) => (trait.box.value = before[at]));
    this.goTo(before.findIndex((value, at) => value !== after[at]));
    this.form.dispatchEvent(new Event("input"));
    return true;
  }

  get unsaved() {
    return "unsaved" in this.form.dataset || this.comment.value !== this.comment.defaultValue;
  }

  changed() {
    if (JSON.stringify(this.values) !== JSON.stringify(this.history.at(-1))) this.history.push(this.values);
    this.say("");
    this.show();
  }

  say(message) {
    one("[data-hint]", this.form).textContent = message;
  }

  show() {
    this.traits.forEach((trait, at) => {
      trait.show();
      trait.box.classList.toggle("next", at === this.at);
    });
    const save = one(".save .primary", this.form);
    save.dataset.marks = this.values.filter(Boolean).join(", ");
    const changed = this.traits.some(({ box }) => box.value !== box.defaultValue);
    if (save.dataset.otherwise) save.textContent = changed ? save.dataset.whenChanged : save.dataset.otherwise;
  }
}
