scan_reference_dep = declare_dependency(
  link_with: static_library('scan_reference', 'reference.c', dependencies: cuterion_dep),
)
