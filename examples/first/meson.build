project('first', 'c', meson_version: '>=1.4', default_options: ['buildtype=debugoptimized'])

cuterion = dependency('cuterion')
stamp = generator(
  find_program(cuterion.get_variable('command')),
  output: ['@BASENAME@.tests.c', '@BASENAME@.kernels.' + cuterion.get_variable('kernels_suffix')],
  depfile: '@BASENAME@.d',
  arguments: ['stamp', '@INPUT@', '@OUTPUT0@', '@OUTPUT1@', '@DEPFILE@', '@EXTRA_ARGS@'],
)

reverse = executable('reverse', stamp.process('reverse.c'), dependencies: cuterion)
test('reverse', reverse, args: '--harness', protocol: 'tap')
