# The conda package, for rattler-build. `cargo xtask dist --conda` sets the variables.
package:
  name: mirrorc
  version: ${{ env.get("MIRRORC_VERSION") }}

source:
  path: ${{ env.get("MIRRORC_RELEASE") }}
  use_gitignore: false

build:
  script:
    - if: win
      then: install -D -t "$PREFIX/Library/bin" bin/mirrorc.exe
      else: mkdir -p "$PREFIX/bin" && cp bin/mirrorc "$PREFIX/bin/"
  dynamic_linking:
    binary_relocation: false

requirements:
  run:
    # The second has the built-in headers, and must be of the library's version.
    - libclang 22.*
    - clang-22

about:
  summary: A reflection compiler for C++ engines
  license: MIT OR Apache-2.0
  license_file: [LICENSE-MIT, LICENSE-APACHE, LICENSE-THIRD-PARTY]
