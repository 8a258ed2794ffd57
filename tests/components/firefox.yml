# What ./dev test installs, with micromamba, to run these tests in Firefox too.
channels: [conda-forge]
dependencies:
  - firefox
  - geckodriver
