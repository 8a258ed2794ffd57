# The tools that ./dev installs when micromamba is present.
channels: [conda-forge]
dependencies:
  - rust=1.96
  - rust-std-wasm32-unknown-unknown=1.96
  - python=3.12
  - nodejs=22
