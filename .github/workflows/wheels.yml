name: Wheels
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install build && python -m build
      - name: Tag the wheel with the glibc that it needs
        if: runner.os == 'Linux'
        run: |
          pip install auditwheel patchelf
          auditwheel repair --wheel-dir dist dist/*-linux_*.whl
          rm dist/*-linux_*.whl
      - name: Run a study outside the checkout
        run: pip install dist/*.whl && cd "$RUNNER_TEMP" && pqcinblock --quick
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist
