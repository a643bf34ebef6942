name: kernels
on: [push, pull_request]
jobs:
  simulate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: mamba-org/setup-micromamba@v2
      - name: Install Criterion, the toolkit and Cuterion
        run: |
          sudo apt-get update && sudo apt-get install -y libcriterion-dev pkg-config
          micromamba create -y -p ~/tools -c conda-forge meson ninja cuda-version=12.9 \
            cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl libcurand-dev
          export PATH=~/tools/bin:$PATH
          meson setup ~/build third_party/cuterion -Dct_backend=sim -Dtests=disabled \
            -Dother_backends=disabled --prefix ~/.local
          meson install -C ~/build
      - name: Test
        run: ~/.local/bin/cuterion run tests/*.c --json=results.json --coverage kernels.info
      - name: Run the project's own tests
        run: |
          ~/.local/bin/cuterion sim cmake -B build
          ~/.local/bin/cuterion sim cmake --build build
          ~/.local/bin/cuterion sim ctest --test-dir build --output-on-failure
      - name: Report
        if: always()
        run: ~/.local/bin/cuterion report -o report.html results.json kernels.info
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.html
