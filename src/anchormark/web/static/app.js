// Keys, drafts, uploads and live progress. Every page also works without them.

import { Suggestions, commentOnPassages } from "./comments.js";
import { listenToKeys } from "./keys.js";
import { all, keepOnScreen, one } from "./page.js";
import { followLearning, keepDraft, sendOnlyWhileRunning } from "./server.js";
import { takeUploads } from "./uploads.js";

const marking = one("[data-marking]");
listenToKeys(marking);
sendOnlyWhileRunning();
if (marking) {
  keepDraft(marking);
  keepOnScreen(marking.closest(".side"));
}
if (one("[data-status]")) followLearning();
all("[data-bank]").forEach((box, number) => new Suggestions(box, number));
all("[data-passages]").forEach(commentOnPassages);
all("[data-upload]").forEach(takeUploads);
for (const field of all("[data-send]")) field.addEventListener("change", () => field.form.requestSubmit());
for (const button of all("[data-show]")) {
  const passage = one(button.dataset.show);
  button.hidden = !passage;
  button.addEventListener("click", () => passage.scrollIntoView());
}
for (const button of all("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}
