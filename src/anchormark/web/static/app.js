// Keys, uploads and live progress. Every page also works without them.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const statusAddress = one("[data-status]")?.dataset.status;
let sending = false;

// The status card as the server has it now, or null if the server has stopped.
async function fetchStatus() {
  const reply = await fetch(statusAddress).catch(() => null);
  const stopped = !reply || reply.status === 403;
  one("#offline").hidden = !stopped;
  if (stopped) return null;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  return one("#status", page) ?? page.body;
}

async function followLearning() {
  const reloadWhen = one("[data-reload-when]")?.dataset.reloadWhen;
  let busy = Boolean(one("nav[data-busy]")) || reloadWhen === "ready";
  while (busy) {
    await new Promise((resolve) => setTimeout(resolve, 400));
    const status = await fetchStatus();
    if (!status) return;
    busy = "busy" in status.dataset;
    if (reloadWhen && (!busy || reloadWhen in status.dataset)) return location.reload();
    if (status.id) one("#status")?.replaceWith(status);
  }
}

// A form sent to a stopped server would be replaced by the browser's error page, comment and all.
function sendOnlyWhileRunning() {
  let checked = false;
  document.addEventListener("submit", async (event) => {
    if (checked) return;
    event.preventDefault();
    if (sending) return;
    sending = true;
    const running = await fetchStatus();
    sending = false;
    if (!running) return one("#offline").scrollIntoView({ block: "center" });
    checked = true;
    event.target.requestSubmit(event.submitter);
    checked = false;
  });
}

// Typing 1 and then 0 chooses 10. Once a mark is certain, typing goes on to the next trait.
// What is no mark clears the choice, so that 3.5 on a scale of whole marks is never saved as 5.
function markTyper(form) {
  const traits = all("[data-trait]", form);
  let at = 0;
  let typed = "";
  let chosen, pause, mistyped;
  const moveOn = () => {
    if (typed) at = (at + 1) % traits.length;
    typed = "";
  };
  const type = (key) => {
    const box = one("input:not([type=radio])", traits[at]);
    if (box) return box.select(), box.focus(); // The key then lands in it.
    const spelt = (mark) => mark.value.toLowerCase().replaceAll(" ", "");
    const possible = all("input", traits[at]).filter((mark) => spelt(mark).startsWith(typed + key));
    if (possible.length) {
      typed += key;
      chosen = possible.find((mark) => spelt(mark) === typed) ?? possible[0];
      chosen.checked = true;
      if (possible.length === 1 && spelt(chosen) === typed) moveOn();
    } else if (typed) {
      moveOn();
      type(key);
    } else {
      chosen ??= one(":checked", traits[at]);
      if (chosen) [chosen.checked, at] = [false, traits.indexOf(chosen.closest("[data-trait]"))];
      mistyped = key === ".";
    }
  };
  form.addEventListener("focusin", (event) => {
    at = Math.max(traits.indexOf(event.target.closest("[data-trait]")), 0);
    typed = "";
  });
  return (key) => {
    if (!mistyped) type(key.toLowerCase().replace(",", "."));
    form.dispatchEvent(new Event("change"));
    clearTimeout(pause);
    pause = setTimeout(() => {
      moveOn();
      chosen = mistyped = null;
    }, 1500);
  };
}

function listenToKeys() {
  const form = one("[data-marking]");
  const typeMark = form && markTyper(form);
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const command = event.ctrlKey || event.metaKey;
    const writing = target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    const act = (action) => {
      event.preventDefault();
      if (!event.repeat) action(); // A key held down must not accept one mark after another.
    };
    if (sending) return event.preventDefault();
    if (event.isComposing || event.altKey) return;
    if (form && key === "Enter") {
      const ownUse = target.matches("a, button, summary") || (target.matches("textarea") && !command);
      if (!ownUse) act(() => form.requestSubmit());
    } else if (writing) {
      if (key === "Escape") target.blur();
    } else if (command) {
      if (key === "z" && one("[data-undo]")) act(() => one("[data-undo]").click());
    } else if (form && key === "/") {
      act(() => one("textarea", form).focus());
    } else if (form && key.length === 1 && key !== " ") {
      typeMark(key);
    } else if (!target.matches("input")) {
      const button = all("[data-key]").find((button) => button.dataset.key === key);
      if (button) act(() => button.click());
    }
  });
  const accept = one("[data-when-changed]");
  const offered = accept?.textContent;
  const changed = (input) => input.checked !== input.defaultChecked || input.value !== input.defaultValue;
  form?.addEventListener("change", () => {
    if (accept) accept.textContent = all("input", form).some(changed) ? accept.dataset.whenChanged : offered;
  });
}

function takeUploads(form) {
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

if (statusAddress) {
  followLearning();
  sendOnlyWhileRunning();
}
listenToKeys();
all("[data-upload]").forEach(takeUploads);
for (const button of all("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}
