sim_sources += files(
  'approximations.c',
  'atomics.c',
  'bits.c',
  'comparisons.c',
  'conversions.c',
  'floats.c',
  'form.c',
  'fragments.c',
  'integers.c',
  'matrices.c',
  'moves.c',
  'number.c',
  'pattern.c',
  'tiles.c',
  'variant.c',
  'vectors.c',
  'videos.c',
)
# Without these, a loop that compares floats or takes their roots is left a thread at a time.
sim_args += ['-fno-math-errno', '-fno-trapping-math']
