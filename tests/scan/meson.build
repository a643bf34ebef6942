libscan_reference = static_library('scan_reference', ['reference.c', 'special_values.c'], dependencies: cuterion_dep)
scan_reference_dep = declare_dependency(link_with: libscan_reference)
