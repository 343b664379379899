# For conda and Binder. The bounds are those of pyproject.toml, and a test keeps them so.
name: cvlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.13
  - ipykernel>=6.29
  - ipywidgets>=8.1.5
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - numpy>=2.0
  - openpyxl>=3.1
  - pillow>=10.3
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - voila>=0.5.8
  - pip
  - pip:
      - -e .
