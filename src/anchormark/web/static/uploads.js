// Sends files as soon as they are chosen or dropped.

import { one } from "./page.js";

export function takeUploads(form) {
  const input = one("[type=file]", form);
  const say = (message) => (one(".upload-state", form).textContent = message);
  const send = () => {
    const size = [...input.files].reduce((total, file) => total + file.size, 0);
    const most = Number(form.dataset.upload);
    if (size > most) return say(`That is over the limit of ${most / 2 ** 20} MB. Split it, or add only the essays.`);
    if (!input.files.length) return;
    say("Reading…");
    form.requestSubmit();
  };
  input.addEventListener("change", send);
  form.addEventListener("unsent", () => {
    form.reset();
    say("");
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      return say("That is a folder. Drop the files that are in it, or a zip of it.");
    }
    input.files = event.dataTransfer.files;
    send();
  });
}
