script_tests += {'docs': {'script': files('test_docs.py')}}
