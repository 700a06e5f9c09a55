// What the site reads from a student's notebook. `lesson` is one of SITE.lessons.

export const KEY = "perceptron_site";
export const PLACEHOLDER = "YOUR ANSWER HERE";
const RECORD = "application/vnd.perceptron.check+json";
const ID = /^student\s*=\s*(["'])(.*?\S.*?)\1/m;

const text = (source) => [source].flat().join("");
const role = (cell) => cell.metadata?.nbgrader ?? {};

/** The notebook in a file's text, or null if it is none. */
export function parse(file) {
  try {
    const notebook = JSON.parse(file);
    const isSound = notebook.metadata && notebook.cells.every((c) => c.cell_type && "source" in c);
    return isSound ? notebook : null;
  } catch {
    return null;
  }
}

/** The file to hand in. It opens in any Jupyter, and holds each picture only once. */
export function asFile(notebook) {
  const copy = structuredClone(notebook);
  copy.metadata.kernelspec = copy.metadata[KEY]?.kernelspec ?? copy.metadata.kernelspec;
  for (const cell of copy.cells) delete cell.metadata[KEY];
  return `${JSON.stringify(copy, null, 1)}\n`;
}

/** Whether a notebook is work on the lesson that `served` is, be it from the site or elsewhere. */
export function isWorkOn(notebook, served) {
  if (notebook.metadata[KEY]?.path === served.metadata[KEY].path) return true;
  const [theirs, ours] = [notebook, served].map(({ cells }) =>
    cells.map((cell) => role(cell).grade_id).filter(Boolean),
  );
  return 2 * ours.filter((name) => theirs.includes(name)).length > ours.length;
}

/** All that the student has written, as one text. An id alone counts as nothing. */
export function writing(notebook, lesson) {
  const given = notebook.metadata[KEY]?.cells ?? {};
  const written = notebook.cells.filter(({ id, source }) =>
    id in lesson.blanks
      ? text(source) !== lesson.blanks[id]
      : !(id in given) && text(source).trim(),
  );
  const isBegun = written.some(({ id }) => id !== lesson.student);
  return isBegun ? JSON.stringify(written.map(({ source }) => text(source))) : "";
}

/** The id in the notebook's `student` cell, as it is typed there, or "". */
export function studentId({ cells }) {
  const cell = cells.find((cell) => role(cell).grade_id === "student");
  return ID.exec(text(cell?.source ?? ""))?.[2] ?? "";
}

const recordsIn = (outputs) => (outputs ?? []).map(({ data }) => data?.[RECORD]).filter(Boolean);

/** Whether a cell's outputs have checks, and all of them say "Right". */
export function isRight(outputs) {
  const records = recordsIn(outputs);
  return records.length > 0 && records.every(({ status }) => status === "right");
}

/** How many checks were right when last run, the points of all, and the written answers begun. */
export function progress({ cells }) {
  const done = { right: 0, points: 0, written: 0 };
  for (const cell of cells) {
    const records = recordsIn(cell.outputs);
    if (role(cell).solution && cell.cell_type === "markdown") {
      done.written += Number(!["", PLACEHOLDER].includes(text(cell.source).trim()));
    } else if (role(cell).grade && !role(cell).solution && records.length) {
      const shares = records.map(({ kept, status }) => kept || Number(status === "right"));
      done.right += Number(Math.min(...shares) === 1);
      done.points += role(cell).points * Math.min(...shares);
    }
  }
  return done;
}
