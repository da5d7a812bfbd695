# rattler-build build --recipe recipe -c conda-forge
package:
  name: r-rccjit
  version: 0.1.0

source:
  path: ..

build:
  script:
    - $PREFIX/bin/R CMD build --no-build-vignettes rpkg
    - export LLVM_CONFIG=$PREFIX/bin/llvm-config CMAKE_PREFIX_PATH=$PREFIX
    - export RCC_C_INCLUDES=$PREFIX/x86_64-conda-linux-gnu/sysroot/usr/include
    - $PREFIX/bin/R CMD INSTALL --strip rccjit_*.tar.gz

requirements:
  build:
    - cmake
    - make
  host:
    - sysroot_linux-64 2.28.*
    - clangxx 22.*
    - r-base 4.5.*
    - r-knitr
    - clangdev 22.*
    - llvmdev 22.*
    - opencl-headers
    - libblas
  run:
    - r-base 4.5.*
    - sysroot_linux-64 # The C library's headers.
    - ${{ pin_compatible("libllvm22", upper_bound="x.x.x") }}
    - ${{ pin_compatible("libclang-cpp22.1", upper_bound="x.x.x") }}
    - clang-22 # Its headers, for kernels that are written in C.

tests:
  - script: Rscript rpkg/tests/installed.R
    files:
      source:
        - rpkg/tests/installed.R

about:
  license: MIT
  license_file: LICENSE
  summary: Run plain R at native speed
