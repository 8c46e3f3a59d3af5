# What `.ci/run` cannot do on Linux: mirrorc and its output under each system's own compiler.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, flags: -Wall -Wextra -Werror }
          - { system: macos-15, flags: -Wall -Wextra -Werror }
          - { system: windows-2025, flags: /W4 /WX /EHsc }
    runs-on: ${{ matrix.system }}
    env:
      CXXFLAGS: ${{ matrix.flags }}
      # Git Bash would take /W4 for a path.
      MSYS2_ENV_CONV_EXCL: CXXFLAGS
    steps:
      - uses: actions/checkout@v4

      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libclang1-19 libclang-common-19-dev
      - if: runner.os == 'macOS'
        run: |
          brew install llvm
      # Windows has LLVM and Visual Studio, whose cl.exe CMake picks, already.

      - name: Test the Rust
        run: |
          cargo test --locked --workspace --lib
          cargo test --locked --package mirrorc-tests --test portable

      - name: Make the archive and unpack it
        run: |
          cargo xtask dist
          mkdir sdk
          tar -xzf target/dist/*.tar.gz -C sdk --strip-components 1
          sdk/bin/mirrorc doctor

      - name: Build and run the sample, static and shared
        run: |
          for shared in OFF ON; do
            cmake -S tests/fixtures/engine -B "build-$shared" -Dmirrorc_DIR="$GITHUB_WORKSPACE/sdk" \
              -DBUILD_SHARED_LIBS="$shared" -DMIRRORC_ARGS=--deny-warnings \
              -DCMAKE_RUNTIME_OUTPUT_DIRECTORY='$<1:bin>'
            cmake --build "build-$shared" --parallel
            "build-$shared/bin/sample" | tr -d '\r' | diff tests/fixtures/engine/expected.txt -
          done

      - uses: actions/upload-artifact@v4
        with:
          name: mirrorc-${{ matrix.system }}
          path: target/dist/*.tar.gz
