script_tests += {
  'release': {'script': files('test_release.py'), 'needs': ['example_first'], 'depends': every_library},
}
