name: perceptron-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - make
  - matplotlib-base>=3.8
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11
  - numba>=0.60
  - numpy>=1.26
  - scikit-learn>=1.6
  - pip
  # The course itself, and the rest of what pyproject.toml lists. On Linux, `grade` also uses the
  # system's libseccomp.
  - pip:
      - --editable .[dev]
