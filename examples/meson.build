cuterion_suites += {
  'example_first': {'source': files('first/reverse.c')},
  'example_existing': {'source': files('existing/existing.c')},
  'example_softmax': {'source': files('softmax/softmax.c')},
  'example_transpose': {'source': files('transpose/transpose.c')},
  'example_argmax': {'source': files('argmax/argmax.c')},
  'example_iterators': {'source': files('iterators/iterators.c')},
  'example_sort': {'source': files('sort/sort.c')},
  'example_select': {'source': files('select/select.c')},
  'example_layernorm': {'source': files('layernorm/layernorm.c')},
  'example_matmul': {'source': files('matmul/matmul.c')},
  'example_hopper': {
    'source': files('hopper/hopper.c'),
    'nvcc_args': '-gencode=arch=compute_90a,code=sm_90a',
    # No other GPU can run code for sm_90a.
    'test': backend != 'cuda' or toolchain['cuda_nvcc'].contains('compute_90'),
  },
}

# The tests run these with `cuterion run`. As targets, they are linted too.
foreach step : ['1_kernel', '2_reference', '3_types', '4_own_type', '5_variants', 'overview']
  cuterion_suites += {'tutorial_' + step: {'source': files(f'tutorial/@step@.c'), 'test': false}}
endforeach
