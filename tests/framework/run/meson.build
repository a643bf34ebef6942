foreach name : ['run', 'cache', 'stale', 'paths', 'existing', 'tutorial']
  script_tests += {'run_' + name: {'script': files(f'test_@name@.py'), 'depends': every_library}}
endforeach
