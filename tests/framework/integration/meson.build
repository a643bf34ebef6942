if backend == 'cuda'
  cuterion_suites += {'toolkit_headers': {'source': files('toolkit_headers.c')}}
endif

foreach area : ['examples', 'interface', 'routes', 'toolkit']
  script_tests += {'integration_' + area: {'script': files(f'test_@area@.py')}}
endforeach
