import sys

from perceptron_course.cli import main

sys.exit(main())
