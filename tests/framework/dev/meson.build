script_tests += {'dev': {'script': files('test_dev.py'), 'needs': []}}
