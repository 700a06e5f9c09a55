// Shows the view that the address names, and keeps it true as the course changes.

import { changesView } from "./changes.js";
import { make, sentence } from "./dom.js";
import { lessonView, scoresView } from "./lesson.js";
import { button, heading, link, place, problem } from "./parts.js";
import { patch } from "./patch.js";
import { publishView } from "./publish.js";
import { follow, post } from "./requests.js";
import { firstSettingsView, makeCourseView, settingsView } from "./settings.js";
import { awaited, folderOf, say, send, shown } from "./state.js";
import { studentsView, studentView, workView } from "./students.js";
import { termView } from "./term.js";

// Each view: what draws it, the tab that it is under, and the names of its address's words.
const VIEWS = {
  term: [termView, "term"],
  lesson: [lessonView, "term", "lesson"],
  scores: [scoresView, "term", "lesson", "status"],
  students: [studentsView, "students"],
  student: [studentView, "students", "student"],
  work: [workView, "students", "student", "lesson"],
  changes: [changesView, "changes"],
  publish: [publishView, "publish"],
  settings: [settingsView, "settings"],
};
const TABS = ["term", "students", "changes", "publish", "settings"];
const element = (id) => document.getElementById(id);

let wanted = { view: "", arguments: {} };
/** @type {() => any} */
let drawView = () => [];
let drawn = "";
let asked = 0;

function go() {
  const [name, ...words] = location.hash.slice(2).split("/");
  const view = Object.hasOwn(VIEWS, name) ? name : "term";
  const given = VIEWS[view].slice(2, 2 + words.length).map((key, n) => [key, decoded(words[n])]);
  wanted = { view, arguments: Object.fromEntries(given) };
  document.body.ariaBusy = "true";
  say();
  load();
}

function decoded(word) {
  try {
    return decodeURIComponent(word);
  } catch {
    return word;
  }
}

/** Asks for the wanted view and draws it, unless a later call has overtaken this one. */
async function load() {
  const turn = ++asked;
  const moved = document.body.ariaBusy === "true";
  const reply = await post("view", { name: wanted.view, arguments: wanted.arguments });
  if (turn !== asked || (reply.status === 503 && !moved)) return;
  const { data, ...around } = reply.result ?? {};
  Object.assign(shown, wanted, { running: null }, around);
  const isReady = Boolean(data && (shown.settings.asked || shown.archived));
  if (reply.problem) drawView = () => [heading("This cannot be shown"), problem(reply.problem)];
  else if (isReady) drawView = () => VIEWS[shown.view][0](data);
  else drawView = () => (data ? firstSettingsView(data) : makeCourseView());
  const isNew = moved || drawn !== `${shown.view} ${isReady}`;
  drawn = `${shown.view} ${isReady}`;
  if (isNew) element("view").replaceChildren();
  drawBar(isReady || reply.problem);
  draw();
  if (isNew) {
    scrollTo(0, 0);
    document.querySelector("[aria-current=step] .primary")?.scrollIntoView({ block: "nearest" });
    const start = document.querySelector("main [autofocus]") ?? document.querySelector("h1");
    /** @type {HTMLElement} */ (start).focus({ preventScroll: true });
    document.body.ariaBusy = "false";
  }
  announceEndings();
}

function drawBar(withTabs) {
  const tab = (name) => {
    const ariaCurrent = VIEWS[shown.view][1] === name ? "page" : null;
    return make("a", { href: place(name), ariaCurrent }, sentence(name));
  };
  const title = make("b", {}, shown.settings?.title || "The perceptron course");
  const words = `This is the term that was archived as ${shown.archived}.`;
  element("archived").hidden = !shown.archived;
  patch(
    element("archived"),
    shown.archived ? [make("b", {}, words), link("../../", "Go to the running term")] : [],
  );
  const tabs = withTabs && make("nav", { ariaLabel: "Views" }, TABS.map(tab));
  patch(element("bar"), [title, tabs].filter(Boolean));
}

function draw() {
  patch(element("view"), [...make("div", {}, drawView()).childNodes]);
  const names = [document.querySelector("h1"), document.querySelector("#bar b")];
  document.title = names.map((name) => name?.textContent).join(" · ");
  drawRunning();
}

function drawRunning() {
  const step = shown.uploading ?? shown.running;
  element("running").hidden = !step;
  if (!step) return;
  const [doing, done, total] = step.progress;
  const count = total > 0 && `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  const parts = [
    make("span", { role: "status" }, sentence(doing)),
    make("progress", { ariaLabel: doing, ...(total ? { value: done, max: total } : {}) }),
    make("span", {}, count),
    !shown.uploading && button("Stop", () => send("stop")),
  ];
  patch(element("running"), parts.filter(Boolean));
}

/** Shows how each step that this tab started has ended, wherever the lecturer has gone since. */
function announceEndings() {
  for (const step of shown.ended) {
    const after = awaited.get(folderOf(step));
    if (!after) continue;
    awaited.delete(folderOf(step));
    const ending = element(`ended-${step.name}`);
    const isHere = ending && (shown.arguments.lesson ?? step.lesson) === step.lesson;
    if (isHere) {
      ending.tabIndex = -1;
      ending.scrollIntoView({ block: "nearest" });
      if (!document.querySelector("dialog[open], input:focus")) ending.focus();
    } else if (step.problem) say(sentence(step.problem));
    else if (step.lesson) say("Done. ", link(place("lesson", step.lesson), "See the lesson"));
    if (!step.problem) after(step);
  }
}

function looked({ result, problem }) {
  const wasRunning = Boolean(shown.running);
  element("lost").hidden = !problem;
  element("lost").textContent = problem ? `${sentence(problem)} What you see may be old.` : "";
  // A step stays running until `load` can show how it ended.
  shown.running = problem ? null : (result.running ?? shown.running);
  if (wasRunning !== Boolean(shown.running)) draw();
  else drawRunning();
}

addEventListener("hashchange", go);
go();
const look = follow(load, looked);
shown.refresh = (more = {}) => {
  wanted.arguments = { ...wanted.arguments, ...more };
  look();
  draw();
  return load();
};
