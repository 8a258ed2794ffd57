# What ./dev installs when micromamba is present. Rust comes from rustup, which has the newer releases.
channels: [conda-forge]
dependencies:
  - python=3.14
  - nodejs=26
