# For conda and Binder. The bounds are those of pyproject.toml, and a test keeps them so.
name: cvlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13 # Binder reads the version only in this form
  - anywidget>=0.9.18
  - beautifulsoup4>=4.13
  - ipykernel>=6.29
  - ipython>=8.24
  - ipywidgets>=7.7.1
  - jupyter_server>=2.14
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbformat>=5.10.4
  - numpy>=2.0
  - openpyxl>=3.1
  - pillow>=10.3
  - pip>=24.0
  - scikit-learn>=1.6
  - scipy>=1.13
  - tqdm>=4.66
  - traitlets>=5.14
  - pip:
      - -e . # brings the few small libraries that the website and the decks need
