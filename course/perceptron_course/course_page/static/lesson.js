// One lesson: its week as four stages, its questions, and its scores.

import { askLessonDates } from "./dates.js";
import { counted, figure, make } from "./dom.js";
import { ask, askChange, dropZone, field, reasonField } from "./forms.js";
import { confinementNote, gradingOutcome, startGrading } from "./grading.js";
import { handingBack } from "./handing_back.js";
import {
  badge,
  button,
  documentLink,
  download,
  folded,
  good,
  heading,
  link,
  list,
  muted,
  note,
  notes,
  outcome,
  outOf,
  p,
  pages,
  place,
  prose,
  remarks,
  row,
  small,
  status,
  stepButton,
  table,
  when,
} from "./parts.js";
import { publishSite, saveFile, siteOutcome } from "./publish.js";
import { ended, orSay, shown, start } from "./state.js";

// Under which stage each next step is taken.
const STAGE = { release: 0, set_dates: 0, publish: 0, collect: 1, grade: 1, mark: 2, send: 3 };

export const markingPlace = (lesson, more) =>
  `mark/#assignment=${encodeURIComponent(lesson)}&${more}`;

export function lessonView(data) {
  const { lesson } = data;
  const now = STAGE[lesson.step] ?? (lesson.step === "done" ? 4 : Number(lesson.is_open));
  const isOut = lesson.counts.handed_in > 0 || lesson.step === "wait";
  const look = (step) => (lesson.step === step ? "primary" : "");
  const stages = Object.entries({
    "Open it": opening,
    "Collect and grade": collecting,
    Mark: marking,
    "Hand back": handingBack,
  }).map(([title, draw], n) =>
    make(
      "li",
      { class: n < now && (n > 0 || isOut) ? "past" : "", ariaCurrent: n === now ? "step" : null },
      make("h2", {}, title),
      draw(data, look),
    ),
  );
  const actions = lesson.counts.handed_in > 0 && [
    link(place("scores", lesson.name), "Scores", "button"),
    documentLink("report", { lesson: lesson.name }, "Report", "button"),
  ];
  const above = link(place("term"), "← The term");
  return [
    heading(lesson.title, { above, below: lesson.advice, actions: actions || [] }),
    make("ol", { class: "stages" }, stages),
    make("h2", {}, `Questions, worth ${counted(+lesson.points.toFixed(2), "point")}`),
    questions(data),
  ];
}

function opening({ lesson, has_slides }, look) {
  const slides = () => orSay(start("slides", { lesson: lesson.name }, { after: saveFile }));
  const release = () => orSay(start("release", { lesson: lesson.name }));
  const dates = [
    lesson.opens && [lesson.is_open ? "Opened " : "Opens ", when(lesson.opens), ". "],
    lesson.due ? ["Due ", when(lesson.due), "."] : "It has no due date.",
  ];
  return [
    row(
      make("span", {}, dates),
      button("Change dates", () => askLessonDates(lesson), look("set_dates") || "plain"),
      has_slides && stepButton("Make the slides", slides, "plain"),
      look("release") && stepButton("Release", release, "primary"),
      look("publish") && stepButton("Publish", publishSite, "primary"),
    ),
    outcome(ended(["slides"], lesson.name), (step) => row(download(step, step.result.files[0]))),
    outcome(ended(["release"], lesson.name), ({ result }) => [
      good("Released: the solutions score full marks, and none is in the students' notebook."),
      notes(result.notes),
    ]),
    shown.ended.at(-1)?.name === "site" && !lesson.counts.handed_in && siteOutcome(),
  ];
}

function collecting({ lesson, machine, download_steps }, look) {
  const { name, counts } = lesson;
  const lms = shown.settings.lms || "your LMS";
  const collect = (files) => startGrading("collect", { lesson: name }, machine, { files });
  const grade = () => startGrading("grade", { lesson: name }, machine);
  const words = `or drop them here: the zip of the work from ${lms}, and its grade sheet.`;
  const absent = link(place("scores", name, "absent"), `${counts.absent} did not`);
  return [
    counts.handed_in > 0 &&
      p(
        `${counts.handed_in} of ${counted(counts.students - counts.excused, "student")} handed in`,
        counts.late > 0 && `, ${counts.late} of them late`,
        counts.absent > 0 && [", and ", absent],
        ".",
        counts.excused > 0 &&
          ` Another ${counts.excused} ${counts.excused > 1 ? "are" : "is"} excused.`,
      ),
    confinementNote(machine),
    dropZone("work", words, collect, look("collect")),
    folded(
      `How to get them from ${lms}`,
      list(download_steps, "ol"),
      muted("A file may have up to 2 GB. When more work comes in, drop a new download."),
    ),
    outcome(ended(["collect", "grade"], name), (step) => gradingOutcome(step, machine)),
    counts.ungraded > 0 &&
      row(stepButton(`Grade ${counted(counts.ungraded, "submission")}`, grade, look("grade"))),
  ];
}

function marking({ lesson, held }, look) {
  const { name, counts } = lesson;
  if (counts.handed_in === counts.ungraded) return muted("Nothing has been graded yet.");
  const left = [
    counts.to_mark && `${counted(counts.to_mark, "submission")} to mark`,
    counts.to_review && `${counts.to_review} to review`,
  ].filter(Boolean);
  const more = counts.to_review + counts.unreadable - held.length;
  const heldRows = held.map(({ student, name: person, status, notes }) => [
    link(place("work", student, name), person),
    " ",
    badge(status, "waits"),
    small(prose(notes[0] ?? "")),
  ]);
  return [
    left.length
      ? row(link(markingPlace(name, "next"), "Mark", `button ${look("mark")}`), left.join(", and "))
      : row("Nothing is left to mark.", link(markingPlace(name, ""), "Look over the marking")),
    list(heldRows),
    more > 0 && p(link(place("scores", name), `and ${more} more`)),
    assistants(lesson),
  ];
}

function assistants({ name: lesson, counts }) {
  const begin = ({ assistants }) => start("split_sheets", { lesson, assistants: +assistants });
  const split = () =>
    ask(
      "Split the marking",
      [
        p("Each assistant gets a spreadsheet with a share of the answers, and no names."),
        field("Assistants", "assistants", {
          type: "number",
          min: 1,
          max: 100,
          value: "2",
          required: true,
        }),
      ],
      "Make the sheets",
      begin,
    );
  const read = (files) => orSay(start("read_sheets", { lesson }, { files }));
  return [
    folded(
      "Share it with assistants",
      counts.to_mark > 0 && row(stepButton("Split the marking", split)),
      outcome(ended(["split_sheets"], lesson), (step) => [
        row(step.result.files.map((name) => download(step, name))),
        muted(step.result.files.length ? "Send one to each." : "No answer can go in a sheet."),
        step.result.notes.map((text) => muted(prose(text))),
      ]),
      dropZone("sheets", "or drop them here: the sheets that your assistants filled in.", read),
    ),
    outcome(ended(["read_sheets"], lesson), ({ result: { reading } }) => [
      (reading.marked ? good : note)(`Saved ${counted(reading.marked, "mark")} from the sheets.`),
      reading.problems.length > 0 && [p("Not saved:"), remarks(reading.problems)],
      notes(reading.notices),
    ]),
  ];
}

function questions({ lesson, questions }) {
  const change = (question, name, label, words) => () =>
    askChange(`${label}?`, [p(make("b", {}, question.title)), p(words), reasonField(REASONS)], {
      label,
      name,
      part: "questions",
      given: ({ reason }) => ({ assignment: lesson.name, question: question.id, reason }),
    });
  const REASONS = ["The question was unclear", "The test was wrong"];
  const ALL = "Everyone who handed in gets its points.";
  const NONE =
    "It counts for nobody, and the lesson is worth that much less. " +
    "If its points in the LMS stay as they are, the scores are scaled up to them.";
  const actions = (question) => {
    const { title, dropped, full_marks } = question;
    if (dropped || full_marks) {
      const undo = link(place("changes"), "Undo it in Changes");
      return row(badge(dropped ? "dropped" : "full marks for all"), undo);
    }
    const full = change(question, "full_marks", "Give everyone full marks", ALL);
    const drop = change(question, "drop", "Drop this question", NONE);
    return row(
      button("Full marks for all", full, "plain", title),
      button("Drop", drop, "plain", title),
    );
  };
  return table(
    ["Question", "Marked by", "Points", ""],
    questions.map((question) => [
      question.id,
      question.title,
      question.kind === "test" ? "a test" : "a person",
      figure(question.points),
      actions(question),
    ]),
  );
}

export function scoresView({ lesson, rows, paging }) {
  const only = shown.arguments.status;
  const cells = rows.map((standing) => [
    standing.student,
    link(place("work", standing.student, lesson.name), standing.name),
    standing.student,
    status(standing),
    outOf(standing.score, standing.points),
  ]);
  return [
    heading(only ? "Not handed in" : "Scores", {
      above: link(place("lesson", lesson.name), `← ${lesson.title}`),
    }),
    table(["Student", "Id", "Status", "Score"], cells),
    pages(paging, "student"),
  ];
}
