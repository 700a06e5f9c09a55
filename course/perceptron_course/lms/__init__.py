"""What `collect`, `feedback` and `export` share: the LMS's sheets, and who each student is."""

from perceptron_course.folder import Course
from perceptron_course.lms.register import Register


def moodle_folders(course: Course, assignment: str) -> dict[str, str]:
    """By student, the folder in which Moodle expects their feedback on this assignment."""
    receipts = Register(course).receipts[assignment]
    return {
        student: receipt.moodle_folder
        or f"Participant_{receipt.participant}_assignsubmission_file_"
        for student, receipt in receipts.items()
        if receipt.participant
    }
