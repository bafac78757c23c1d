name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-go@v5
        with:
          go-version-file: algorithms/runners/go/go.mod
          cache-dependency-path: algorithms/runners/go/go.sum
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Link the image's JDK 25 where the tests look
        run: mkdir -p build/tools/lib && ln -s "$JAVA_HOME_25_X64" build/tools/lib/jvm
      - run: .ci/run
        env:
          WITHOUT_SOURCE_DATA: "1"
