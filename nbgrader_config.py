"""nbgrader's settings for this course, shared by `nbgrader`, Formgrader and `perceptron-course`."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "perceptron"
