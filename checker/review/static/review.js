// Saving, drafts and keys. The server draws the pages; nothing here turns text into markup.
"use strict";

const { root, edition } = document.body.dataset;
const DRAFTS = `checker:${document.body.dataset.class}:`;
const POLL_MILLISECONDS = 2000;
const byId = (id) => document.getElementById(id);
const fetchPage = async () =>
  new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");

// The token has become a cookie, and need not stay in the address bar.
if (location.pathname === "/") history.replaceState(null, "", root);

/** A mark and a comment. What is typed is kept as a draft until the server has saved it. */
class Box {
  constructor(form) {
    this.form = form;
    this.key = DRAFTS + form.dataset.draft;
    this.saved = this.typed;
    this.queue = Promise.resolve();
    const draft = JSON.parse(localStorage.getItem(this.key));
    if (draft) {
      this.typed = draft;
      // A draft must not replace, unnoticed, what was saved elsewhere since it was typed.
      if (this.isDirty && form.id === "own") form.dataset.seen = draft.seen;
      this.noteTyping("Not saved yet: this is what you typed earlier.");
    }
    form.addEventListener("input", () => this.noteTyping("Not saved yet."));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.act(event.submitter.name);
    });
  }

  get typed() {
    const { points, comment } = this.form.elements;
    return { points: points.value, comment: comment.value };
  }

  set typed({ points, comment }) {
    this.form.elements.points.value = points;
    this.form.elements.comment.value = comment;
  }

  get isDirty() {
    return this.typed.points !== this.saved.points || this.typed.comment !== this.saved.comment;
  }

  get tone() {
    return this.form.querySelector(".state").dataset.tone;
  }

  tell(tone, message) {
    const state = this.form.querySelector(".state");
    state.dataset.tone = tone;
    state.textContent = message;
  }

  noteTyping(message) {
    this.tell("unsaved", this.isDirty ? message : "");
    if (!this.isDirty) return localStorage.removeItem(this.key);
    const { seen, label } = this.form.dataset;
    const page = location.pathname.slice(root.length);
    localStorage.setItem(this.key, JSON.stringify({ ...this.typed, seen, label, page }));
  }

  async act(action) {
    if (isLeaving) return;
    if (action === "replace" && !confirm("Replace these students' own marks or comments?")) return;
    if (action === "clear") this.typed = { points: "", comment: "" };
    if (this === shared && !(await own.saveIfDirty())) return;
    // Saving the same mark again confirms it, after a student has handed in anew.
    const isNeeded = this.isDirty || this.typed.points || this === shared;
    const saving = isNeeded ? this.save(action === "replace") : Promise.resolve(true);
    if (action === "next" && byId("next")) return go(byId("next").href, saving);
    if (!(await saving)) return;
    if (action === "next") this.tell("saved", "Saved. That was the last student.");
    await redraw();
  }

  async saveIfDirty() {
    await this.queue;
    return !this.isDirty || this.save();
  }

  /** One at a time, so that saves arrive in order. Resolves to whether it worked. */
  save(replacesOwn = false) {
    this.queue = this.queue.then(() => this.send(replacesOwn));
    return this.queue;
  }

  async send(replacesOwn) {
    const typed = this.typed;
    const body = JSON.stringify({ ...typed, seen: this.form.dataset.seen, replaces_own: replacesOwn });
    this.tell("unsaved", "Saving…");
    let reply = { message: "The review server is not answering. What you typed is kept in this browser." };
    let isSaved = false;
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(this.form.action, { method: "POST", headers, body });
      const isJson = response.headers.get("Content-Type").includes("json");
      reply = isJson ? await response.json() : { message: await response.text() };
      isSaved = response.ok;
    } catch {
      // The reply above says so.
    }
    if (reply.seen) this.form.dataset.seen = reply.seen;
    if (reply.can_replace) this.form.elements.replace.hidden = false;
    if (isSaved) this.saved = typed;
    this.noteTyping("Not saved yet.");
    if (!isSaved) this.tell("failed", `Not saved. ${reply.message}`);
    else if (!this.isDirty) this.tell("saved", reply.message);
    return isSaved;
  }

  /** Takes what the server now has, unless that would lose typing. */
  follow(page) {
    const fresh = page.getElementById(this.form.id);
    if (!fresh || this.isDirty || page.body.dataset.edition !== edition) return;
    this.form.dataset.seen = fresh.dataset.seen;
    this.saved = { points: fresh.elements.points.value, comment: fresh.elements.comment.value };
    if (this.isDirty) this.typed = this.saved;
  }
}

let isLeaving = false;
const [own, shared] = ["own", "shared"].map((id) => byId(id) && new Box(byId(id)));

async function redraw() {
  const queues = () => [own.queue, shared?.queue];
  const before = queues();
  const page = await fetchPage();
  if (queues().some((queue, place) => queue !== before[place])) return; // A later save redraws.
  for (const old of document.querySelectorAll("[data-follows]")) {
    const scrolled = old.scrollTop;
    const fresh = page.getElementById(old.id);
    if (!fresh) continue;
    old.replaceWith(fresh);
    fresh.scrollTop = scrolled;
  }
  showPlace();
  own.follow(page);
  shared?.follow(page);
  showState();
}

/** Leaving saves the student's box. If that was refused, a second try leaves it as a draft. */
async function go(address, saving = own.tone === "failed" || own.saveIfDirty()) {
  setLeaving(true);
  if (!(await saving)) return setLeaving(false);
  if (own.tone === "saved") sessionStorage.setItem("saved", own.form.dataset.label);
  location.assign(address);
}

/** Keys that are meant for the next student must not change this one's mark. */
function setLeaving(value) {
  isLeaving = value;
  own.form.elements.points.readOnly = own.form.elements.comment.readOnly = value;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download])");
  if (!link || !own || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
byId("question")?.addEventListener("change", (event) => go(event.target.value));

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isModified = event.ctrlKey || event.metaKey;
  let action = null;
  if (event.isComposing || event.altKey) return;
  if (key === "Enter" && isModified && target.form?.matches(".box")) {
    action = () => target.form.querySelector(".primary").click();
  } else if (isModified) {
    return;
  } else if (key === "Escape") {
    action = () => target.blur();
  } else if (target === own?.form.elements.points && key.match(/^Arrow(Up|Down)$/)) {
    action = () => byId(key === "ArrowUp" ? "previous" : "next")?.click();
  } else if (!target.matches("input, textarea, select")) {
    const field = { m: own, g: shared }[key]?.form.elements.points;
    const link = document.querySelector(`a[data-key="${CSS.escape(key)}"]`);
    action = field ? () => field.focus() : link && (() => link.click());
    // One who moves by letters wants the next page to take letters too.
    if (link && own) sessionStorage.setItem("by letters", "yes");
  }
  if (!action) return;
  event.preventDefault();
  action();
});

function showPlace() {
  document.querySelector(".members [aria-current]")?.scrollIntoView({ block: "nearest" });
}

function takeFromSession(key) {
  const value = sessionStorage.getItem(key);
  sessionStorage.removeItem(key);
  return value;
}

function listDrafts() {
  for (const key of Object.keys(localStorage)) {
    if (!key.startsWith(DRAFTS) || key === own?.key || key === shared?.key) continue;
    const { label, page, points, comment } = JSON.parse(localStorage.getItem(key));
    const link = Object.assign(document.createElement("a"), { href: root + page, textContent: label });
    const discard = Object.assign(document.createElement("button"), { textContent: "Discard" });
    link.title = `${points} ${comment}`;
    discard.addEventListener("click", () => {
      localStorage.removeItem(key);
      location.reload();
    });
    byId("drafts").append(link, discard);
    byId("drafts").hidden = false;
  }
}

async function showState() {
  let banner = "";
  try {
    const state = await (await fetch(`${root}state`)).json();
    byId("reports").textContent = state.reports_are_behind ? "Writing reports…" : "Reports are up to date";
    if (state.reports_error) banner = `Marks are saved, but the reports could not be written. ${state.reports_error}`;
    if (state.edition !== edition) banner = "The class has been regraded. Reload to see it; your marks are kept.";
    if (!state.is_searching && document.querySelector("[data-awaits-search]")) await showSearch();
  } catch {
    byId("reports").textContent = "";
    banner = "checker review has stopped. Start it again and open its new address; unsaved text is kept.";
  }
  byId("banner").textContent = banner;
  byId("banner").hidden = !banner;
}

async function showSearch() {
  const fresh = (await fetchPage()).querySelector("main");
  fresh.querySelector("[data-awaits-search]")?.removeAttribute("data-awaits-search");
  document.querySelector("main").replaceWith(fresh);
}

const justSaved = takeFromSession("saved");
if (own && justSaved && !own.isDirty) own.tell("earlier", `Saved: ${justSaved}.`);
if (own && !takeFromSession("by letters")) {
  own.form.elements.points.focus();
  own.form.elements.points.select();
}
showPlace();
// A page that the Back button brings out of the browser's memory would show old marks.
addEventListener("pageshow", (event) => event.persisted && location.reload());
listDrafts();
showState();
setInterval(showState, POLL_MILLISECONDS);
