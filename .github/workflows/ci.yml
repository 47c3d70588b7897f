name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian 12 fixes the versions of PoCL and Oclgrind whose capabilities .ci/run lists.
    container:
      image: rust:1.95-bookworm
      # Debian 13's Rusticl runs in a mount namespace.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
