script_tests += {'expander': {'script': files('test_expander.py'), 'needs': []}}
