# The whole toolchain. js/scripts/run.ts creates it on first use, outside the checkout.
name: numlane
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - libhwy=1.4.0
  - fast_float=8.1.0
  - catch2=3.16.0
  - gxx=16
  # This Emscripten brings Clang 21, and the tools must match it.
  - clang-tools=21
  - compiler-rt=21
  - nodejs=26
  - ruff=0.16.9
  - python=3.14
  - numpy=2.5.5
  - scipy=1.18.1
