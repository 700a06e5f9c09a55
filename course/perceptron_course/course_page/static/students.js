// Finding a student, their term, and their work on one lesson with all that can be changed in it.

import { changeList } from "./changes.js";
import { figure, make } from "./dom.js";
import { askChange, field, reasonField } from "./forms.js";
import { startGrading } from "./grading.js";
import { markingPlace } from "./lesson.js";
import {
  badge,
  button,
  documentLink,
  heading,
  link,
  muted,
  note,
  outOf,
  p,
  pages,
  place,
  prose,
  row,
  small,
  status,
  stepButton,
  table,
  typedTime,
  when,
  zoneName,
} from "./parts.js";
import { shown } from "./state.js";

const EXCUSES = ["Illness", "Agreed beforehand", "Accommodation"];
const REGRADES = ["Regrade request", "Marking error", "Handed in another way"];

export function studentsView({ rows, paging }) {
  const search = make("input", {
    type: "search",
    autofocus: true,
    ariaLabel: "Find a student by name, address or id",
    placeholder: "Name, address or id",
    oninput: ({ target }) => shown.refresh({ text: target.value, start: 0 }),
  });
  const hasAddresses = rows.some(({ email }) => email);
  const cells = rows.map(({ id, name, email, other_ids, withdrawn }) => [
    id,
    [link(place("student", id), name), " ", withdrawn && badge("withdrawn", "quiet")],
    hasAddresses
      ? email
      : [...new Set(other_ids)].filter((other) => other && other !== id).join(", "),
    id,
  ]);
  const nobody = shown.arguments.text
    ? "Nobody matches that."
    : "Students appear here when you first drop in their work, or the LMS's grade sheet.";
  return [
    heading("Students", { actions: [search] }),
    rows.length
      ? [
          table(["Name", hasAddresses ? "Address" : "Also known as", "Id"], cells),
          pages(paging, "student"),
        ]
      : muted(nobody),
  ];
}

export function studentView({ student, term, changes }) {
  const { id, name, email, withdrawn } = student;
  const withdraw = () =>
    askChange(
      `Withdraw ${name}?`,
      [
        p("They are left out of grading, marking and all files. Their work is kept."),
        reasonField(["Left the course"]),
      ],
      {
        label: "Withdraw",
        name: "withdraw",
        part: "student",
        given: (v) => ({ ...v, student: id }),
      },
    );
  const restore = () =>
    askChange(`Restore ${name}?`, p("They return to the class, with their work and marks."), {
      label: "Restore",
      name: "restore",
      part: "student",
      given: () => ({ student: id }),
    });
  const rows = term.map(({ lesson, standing }) => [
    lesson.name,
    link(place("work", id, lesson.name), lesson.title),
    when(standing.due, "–"),
    (standing.status !== "absent" || Date.parse(standing.due) < Date.now()) && status(standing),
    outOf(standing.score, standing.points),
  ]);
  return [
    heading(name, {
      above: link(place("students"), "← Students"),
      below: [id, email].filter(Boolean).join(" · "),
      actions: [withdrawn ? button("Restore", restore) : button("Withdraw", withdraw)],
    }),
    withdrawn && note("This student has withdrawn."),
    muted("Open a lesson to extend or excuse it, change a score, or see the feedback."),
    table(["Lesson", "Due", "Status", "Score"], rows),
    theirChanges(
      student,
      changes,
      term.map((each) => each.lesson),
    ),
  ];
}

export function workView(data) {
  const { student, lesson, standing, attempts, changes } = data;
  const notebooks = [...new Set(standing.marks.map((mark) => mark.notebook))];
  const query = { lesson: lesson.name, student: student.id };
  const feedback = (notebook) => {
    const label = notebooks.length > 1 ? `Feedback on ${notebook}` : "Feedback";
    return documentLink("feedback", { ...query, notebook }, label, "button");
  };
  const documents = [
    notebooks.length > 0 && documentLink("notebook", query, "Notebook", "button"),
    notebooks.map(feedback),
  ];
  return [
    heading(standing.name, {
      above: link(place("student", student.id), "← Their term"),
      below: link(place("lesson", lesson.name), lesson.title),
      actions: documents,
    }),
    summary(data),
    standing.marks.length > 0 && [make("h2", {}, "Questions"), marks(data)],
    attempts.length > 0 && [make("h2", {}, "Attempts"), attemptList(data)],
    theirChanges(student, changes, [lesson]),
  ];
}

const theirChanges = ({ id, name }, changes, lessons) =>
  changes.length > 0 && [
    make("h2", {}, "Changes"),
    changeList(
      changes,
      { [id]: name },
      Object.fromEntries(lessons.map((each) => [each.name, each.title])),
    ),
  ];

/** Asks for a change to this student's work on this lesson. */
function askAbout({ student, lesson, standing }, label, name, children, more = {}) {
  const { given = (values) => values, part = "standing", after } = more;
  askChange(label, [muted(`${standing.name}, ${lesson.title}`), children], {
    label,
    name,
    part,
    after,
    given: (values) => ({ assignment: lesson.name, student: student.id, ...given(values) }),
  });
}

function askOverride(data, question, title, score, points) {
  const value = score === null ? "" : String(+score.toFixed(2));
  const number = { type: "number", min: 0, step: "any", required: true, value };
  const fields = [
    field(`${title}, out of ${figure(points)}`, "score", number),
    reasonField(REGRADES, true),
  ];
  const given = ({ score, reason }) => ({ question, score: Number(score), reason });
  askAbout(data, "Override the score", "override", fields, { given });
}

const regrade = ({ lesson, machine }) => startGrading("grade", { lesson: lesson.name }, machine);

function summary(data) {
  const { student, lesson, standing, attempts } = data;
  const extend = () =>
    askAbout(data, "Extend the due date", "extend", [
      field(`New due date, in ${zoneName()}`, "when", {
        type: "datetime-local",
        value: typedTime(standing.due),
        required: true,
      }),
      shown.settings.lms &&
        note(
          `Change it in ${shown.settings.lms} too, if that has a late policy or closes the assignment.`,
        ),
      reasonField(EXCUSES),
    ]);
  const excuse = () =>
    askAbout(data, "Excuse this lesson", "excuse", [
      p("It will have no score, and will not count as a 0."),
      reasonField(EXCUSES),
    ]);
  const supply = () =>
    askAbout(
      data,
      "Supply the id",
      "supply_id",
      [
        p("A student's own numbers are drawn from their id. The work is graded again with it."),
        field("The id that they used", "text", {
          help: "Ask them, or look at what they typed in another lesson.",
          required: true,
        }),
      ],
      { after: () => regrade(data) },
    );
  const total = () => askOverride(data, null, "The whole lesson", standing.score, standing.points);
  const review = markingPlace(lesson.name, `reviews&student=${encodeURIComponent(student.id)}`);
  const facts = [
    ["Score", [make("b", {}, outOf(standing.score, standing.points)), " ", status(standing)]],
    ["Due", when(standing.due, "No due date")],
    standing.timestamp && ["Handed in", when(standing.timestamp)],
    standing.lateness && ["Late", standing.lateness],
  ].filter(Boolean);
  return make(
    "div",
    { class: "card" },
    make("dl", {}, ...facts.map(([term, fact]) => [make("dt", {}, term), make("dd", {}, fact)])),
    standing.notes.map((text) => note(prose(text))),
    row(
      standing.reviews.length > 0 && link(review, "Review", "button primary"),
      standing.status === "ungraded" && stepButton("Grade", () => regrade(data), "primary"),
      button("Extend", extend),
      standing.status !== "excused" && button("Excuse", excuse),
      button("Override the total", total),
      attempts.length > 0 && data.may_supply_id && stepButton("Supply the id", supply),
    ),
  );
}

function marks(data) {
  const titles = new Map(data.questions.map(({ id, title }) => [id, title]));
  const rows = data.standing.marks.map((mark) => {
    const id = `${mark.notebook}/${mark.grade_id}`;
    const title = titles.get(id) ?? mark.grade_id;
    const change = () => askOverride(data, id, title, mark.score, mark.points);
    return [
      id,
      [title, mark.comment && small(mark.comment)],
      [
        `${outOf(mark.score, mark.points)} `,
        mark.needs_marking && badge("to mark", "waits"),
        mark.adjustment && badge(ADJUSTED[mark.adjustment.kind]),
      ],
      button("Override", change, "plain", title),
    ];
  });
  return table(["Question", "Score", ""], rows);
}

const ADJUSTED = { override: "overridden", full_marks: "full marks for all", drop: "dropped" };

function attemptList(data) {
  const choose = (number) => () =>
    askAbout(data, `Count attempt ${number}`, "choose_attempt", p("It is then graded."), {
      given: () => ({ number }),
      part: "attempts",
      after: () => regrade(data),
    });
  const rows = data.attempts.map(({ number, time, late, counts, files, folder }) => [
    `attempt-${number}`,
    `${number}`,
    [when(time, "The LMS gave no time"), " ", late && badge("late", "quiet")],
    [files.join(", "), small(folder.replace(shown.folder, "").replace(/^[\\/]/, ""))],
    counts
      ? badge("counts", "settled")
      : stepButton("Count this one", choose(number), "plain", `attempt ${number}`),
  ]);
  return table(["Attempt", "Handed in", "Files", ""], rows);
}
