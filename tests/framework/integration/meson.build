if backend != 'host'
  cuterion_suites += {'toolkit_headers': {'source': files('toolkit_headers.c')}}
endif

# The scripts build this project elsewhere. It is declared here so that the linters see it.
foreach name : ['scale', 'later', 'mixed']
  cuterion_suites += {
    'project_' + name: {
      'source': files(f'project/tests/@name@.c'),
      'include_directories': include_directories('project/include'),
      'args': ['-DLIBRARY_BIAS=7'],
      'test': false,
    },
  }
endforeach

areas = ['examples', 'flags', 'interface', 'nvcc_flags', 'routes', 'setup', 'sim_package', 'tags', 'toolkit']
foreach area : areas
  script_tests += {'integration_' + area: {'script': files(f'test_@area@.py'), 'depends': every_library}}
endforeach
