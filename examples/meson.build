cuterion_suites += {
  'example_first': {'source': files('first/reverse.c')},
  'example_softmax': {'source': files('softmax/softmax.c')},
  'example_transpose': {'source': files('transpose/transpose.c')},
  'example_argmax': {'source': files('argmax/argmax.c')},
  'example_iterators': {'source': files('iterators/iterators.c')},
}
