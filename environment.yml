# For conda and Binder. conda brings Python, and pip the libraries that pyproject.toml names.
name: cvlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15 # Binder reads the version only in this form
  - pip
  - pip:
      - -e .
