# The servers that ./dev test-scale-out installs when micromamba is present.
channels: [conda-forge]
dependencies:
  - nginx=1.31
  - postgresql=18
  - redis-server=8
