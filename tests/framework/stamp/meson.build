cuterion_suites += {
  'stamp_axes': {'source': files('axes.c')},
  'stamp_twin': {'source': files('twin.c')},
}
script_tests += {
  'stamp_cases': {'script': files('test_cases.py'), 'needs': ['stamp-linked']},
  'stamp_errors': {'script': files('test_errors.py')},
  'stamp_edits': {'script': files('test_edits.py')},
}
