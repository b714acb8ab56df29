// What a page asks of the server by itself, and what it does if the server has stopped.

import { one } from "./page.js";

export let sending = false;

// The reply, or null if the server has stopped. One that was started again has a new link.
export async function ask(address, options) {
  const reply = await fetch(address, options).catch(() => null);
  const stopped = !reply || reply.status === 403;
  one("#offline").hidden = !stopped;
  return stopped ? null : reply;
}

export async function followLearning() {
  const reloadWhen = one("[data-reload-when]")?.dataset.reloadWhen;
  let busy = Boolean(one("nav[data-busy]")) || reloadWhen === "ready";
  while (busy) {
    await new Promise((resolve) => setTimeout(resolve, 400));
    const reply = await ask(one("[data-status]").dataset.status);
    if (!reply) return;
    const now = new DOMParser().parseFromString(await reply.text(), "text/html");
    const status = one("#status", now) ?? now.body;
    busy = "busy" in status.dataset;
    if (reloadWhen && (!busy || reloadWhen in status.dataset)) return location.reload();
    for (const part of now.querySelectorAll("[data-live]")) one(`#${part.id}`)?.replaceWith(part);
  }
}

// A form sent to a stopped server would be replaced by the browser's error page, comment and all.
export function sendOnlyWhileRunning() {
  let checked = false;
  document.addEventListener("submit", async (event) => {
    if (checked || event.defaultPrevented) return;
    event.preventDefault();
    if (sending) return;
    sending = true;
    const running = await ask(document.body.dataset.running);
    sending = false;
    if (!running) return event.target.dispatchEvent(new Event("unsent"));
    checked = true;
    event.target.requestSubmit(event.submitter);
    checked = false;
  });
}

export function keepDraft(form) {
  let underWay = false;
  let unsent = false;
  const send = async () => {
    const body = new URLSearchParams(new FormData(form));
    [underWay, unsent] = [true, false];
    const reply = await ask(form.dataset.draft, { method: "POST", body, keepalive: true });
    underWay = false;
    if (!reply) unsent = true;
    else if (unsent) send();
  };
  form.addEventListener("input", () => (underWay ? (unsent = true) : send()));
  addEventListener("beforeunload", (event) => {
    if (unsent && one("#offline").hidden) send();
    else if (unsent) event.preventDefault();
  });
}
