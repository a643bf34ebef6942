script_tests += {'layers': {'script': files('test_layers.py'), 'depends': every_library}}
