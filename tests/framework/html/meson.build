script_tests += {
  'html_merge': {'script': files('test_merge.py'), 'needs': []},
  'html_mutants': {'script': files('test_mutants.py'), 'needs': []},
  'html_page': {'script': files('test_page.py'), 'needs': []},
  'html_timings': {'script': files('test_timings.py'), 'needs': []},
}
