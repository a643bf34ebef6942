cuterion_suites += {
  'stamp_axes': {'source': files('axes.c')},
  'stamp_twin': {'source': files('twin.c')},
  'stamp_ordinary': {'source': files('ordinary/ordinary.c')},
  'stamp_c23': {'source': files('ordinary/c23.c'), 'args': ['-std=c2x']},
}
script_tests += {
  'stamp_cases': {'script': files('test_cases.py'), 'needs': ['stamp-linked']},
  'stamp_errors': {'script': files('test_errors.py')},
  'stamp_meaning': {'script': files('test_meaning.py')},
  'stamp_edits': {'script': files('test_edits.py')},
  'stamp_types': {'script': files('test_types.py')},
}
