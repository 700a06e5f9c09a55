"""nbgrader's settings for this course, shared by `nbgrader`, Formgrader and `perceptron-course`."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "perceptron"
c.CourseDirectory.ignore.append(".grading.json")  # the grader's record is not a student's to give

# nbgrader's own steps, with three of ours: an answer keeps its shape as `...`, a question may be
# added during term, and the released notebook lists the questions that it has.
c.GenerateAssignment.preprocessors = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.InstantiateTests",
    "nbgrader.preprocessors.LockCells",
    "perceptron_course.blanks.BlankSolutions",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.CheckCellMetadata",
    "nbgrader.preprocessors.ComputeChecksums",
    "perceptron_course.grading.preprocessors.Register",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
    "perceptron_course.grading.stamp.ListQuestions",
]

# `nbgrader autograde` and Formgrader's button repair and confine as `perceptron-course grade` does.
c.Autograde.sanitize_preprocessors = ["perceptron_course.grading.preprocessors.Repair"]
c.Autograde.autograde_preprocessors = [
    "perceptron_course.grading.preprocessors.ConfinedExecute",
    "nbgrader.preprocessors.IgnorePattern",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]

# `nbgrader generate_feedback` and Formgrader would show hidden tests and marking schemes.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "perceptron_course.feedback.redaction.Redact",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]

# The grader's settings, with their defaults.
# c.Grader.timeout = 30  # seconds that a cell may run
# c.Grader.memory = 4096  # megabytes that a notebook may use
# c.Grader.readable = []  # more files and folders that students' code may read
# c.Grader.unconfined = False  # True runs students' code with your own rights
