libscan_reference = static_library('scan_reference', 'reference.c', dependencies: cuterion_dep)
scan_reference_dep = declare_dependency(link_with: libscan_reference)
