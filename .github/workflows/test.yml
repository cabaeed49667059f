name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the programs that the tests use
        run: |
          case $RUNNER_OS in
          Linux)
            sudo apt-get update
            sudo apt-get install -y bubblewrap gdb ripgrep zsh
            # Ubuntu's AppArmor would keep bubblewrap from making namespaces.
            sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
            ;;
          macOS) brew install ripgrep ;;
          Windows) choco install --no-progress make ripgrep ;;
          esac
      - run: make test PYTHON=python
