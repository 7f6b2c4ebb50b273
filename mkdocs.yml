site_name: mlprops
site_description: Readable classical machine learning, and property tests that check any implementation of it
strict: true
hooks: [sitetools/hooks.py]
watch: [reference, properties]
exclude_docs: /data/

# sitetools/nav.py builds the navigation from these lists, with a tab for each folder. A listed page
# appears once it exists, and a page that is not listed comes last in its folder.
extra:
  generator: false
  order:
    course: [index, datasets, scaling, encoding, splitting, classifying, regressing, evaluating,
             clustering, pca, pipelines]
    algorithms: []  # By the sections below.
    guides: [check-your-code, findings, property-tests, extend]
    evidence: [detection, scoreboard, speed]
    reference: [command-line, python, configuration, data, report, protocol, limits, tolerances,
                architecture, contributing, changelog]
  sections:
    Preprocessing: [standard-scaler, min-max-scaler, robust-scaler, one-hot-encoder,
                    ordinal-encoder, variance-threshold, pca]
    Supervised learning: [knn-classifier, knn-regressor, perceptron, linear-regression,
                          logistic-regression, gaussian-nb, bayesian-regression, tree-classifier,
                          tree-regressor, forest-classifier, forest-regressor, svc, svr]
    Clustering: [kmeans, mean-shift, dbscan]
    Evaluation and data: [train-test-split, k-fold, stratified-k-fold, cross-val-score, accuracy,
                          mean-squared-error, median-absolute-error, r2, make-blobs, make-circles,
                          make-moons]

theme:
  name: material
  font: false
  icon:
    logo: material/check-decagram
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.sections
    - navigation.tabs
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to the dark theme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to the light theme}

extra_css: [assets/site.css]
extra_javascript: [assets/stepper.js]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search:
      separator: '[\s\-_.,:()\[\]]+'
  - markdown-exec:
      ansi: "off"
      languages: [python, bash, console]
  - mkdocstrings:
      handlers:
        python:
          paths: [reference, properties]
          options:
            docstring_section_style: list
            show_root_heading: true
            show_source: false

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - md_in_html
  - tables
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
