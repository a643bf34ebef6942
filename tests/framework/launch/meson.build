cuterion_suites += {'launches': {'source': files('launches.c'), 'test': false}}
script_tests += {'launch': {'script': files('test_launch.py'), 'needs': ['launches']}}
