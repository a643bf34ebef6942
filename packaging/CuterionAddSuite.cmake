# cuterion_add_suite(NAME SOURCE [BACKEND name] [NVCC_ARGS flag...] [LIBRARIES target...])
#
# Adds an executable for each %PARAM% variant of SOURCE, and a test for each set of tags that its
# cases have, with those as labels. The flags that SOURCE is compiled with, wherever they come from,
# reach the templates too.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "Cuterion needs CMake 3.20 or later")
endif()
cmake_policy(VERSION 3.20)

function(cuterion_add_suite name source)
  cmake_parse_arguments(PARSE_ARGV 2 suite "" BACKEND "LIBRARIES;NVCC_ARGS")
  if(DEFINED suite_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cuterion_add_suite(${name}) takes one source and then BACKEND, "
      "NVCC_ARGS and LIBRARIES, not: ${suite_UNPARSED_ARGUMENTS}")
  endif()
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  set(package Cuterion::Cuterion)
  if(DEFINED suite_BACKEND)
    set(package "Cuterion::${suite_BACKEND}")
    if(NOT TARGET "${package}")
      message(FATAL_ERROR "suite ${name} asks for the backend \"${suite_BACKEND}\", which this "
        "Cuterion lacks. There are host, and with nvcc, cuda and sim.")
    endif()
  endif()
  get_target_property(backend "${package}" CUTERION_BACKEND)
  list(TRANSFORM suite_NVCC_ARGS PREPEND --nvcc-arg=)

  _cuterion_plan("${name}" "${source}" lines)
  foreach(line IN LISTS lines)
    string(REPLACE "\t" ";" fields "${line}")
    list(POP_FRONT fields suite variant target tags written_tags)
    _cuterion_add_variant("${target}" "${source}" "${variant}" "${package}" ${suite_NVCC_ARGS})
    target_link_libraries("${target}" PRIVATE "${package}" ${suite_LIBRARIES})
    _cuterion_add_tests("${target}" "${backend}" "${written_tags}" ${fields})
  endforeach()
  _cuterion_have_labels_checked()
endfunction()

# CTest may be started in this folder, or in any above it.
function(_cuterion_have_labels_checked)
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/cuterion/CuterionCheckLabels.cmake")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CuterionCheckLabels.cmake" "${script}" COPYONLY)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  while(NOT folder STREQUAL "")
    get_property(included DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
    if(NOT script IN_LIST included)
      set_property(DIRECTORY "${folder}" APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
    endif()
    get_property(folder DIRECTORY "${folder}" PROPERTY PARENT_DIRECTORY)
  endwhile()
endfunction()

# Further arguments are the plan's TAGS=EXPRESSION, one for each test.
function(_cuterion_add_tests target backend written_tags)
  # What the project has is known only when all of it has been read, so a target's properties hold it.
  if(NOT TARGET _cuterion_project)
    add_library(_cuterion_project INTERFACE)
    set_target_properties(_cuterion_project PROPERTIES CUTERION_TAGS "" CUTERION_TESTS 0)
  endif()
  list(LENGTH ARGN group_count)
  set_property(TARGET _cuterion_project APPEND_STRING PROPERTY CUTERION_TAGS "${written_tags}")
  set(environment
    "CUTERION_PROJECT_TAGS=$<TARGET_PROPERTY:_cuterion_project,CUTERION_TAGS>"
    "CUTERION_PROJECT_TESTS=$<TARGET_PROPERTY:_cuterion_project,CUTERION_TESTS>"
    "CUTERION_IDLE_TESTS=${CMAKE_BINARY_DIR}/CMakeFiles/cuterion/idle-tests")

  foreach(group IN LISTS ARGN)
    string(REGEX MATCH "^(.*)=(.*)$" group "${group}")
    string(REPLACE "," ";" labels "${CMAKE_MATCH_1}")
    set(name "${target}")
    set(command "${target}" --harness)
    if(group_count GREATER 1)
      string(JOIN "+" name "${target}" ${labels})
      list(APPEND command --tag "${CMAKE_MATCH_2}")
    endif()
    get_target_property(number _cuterion_project CUTERION_TESTS)
    math(EXPR number "${number} + 1")
    set_property(TARGET _cuterion_project PROPERTY CUTERION_TESTS "${number}")
    add_test(NAME "${name}" COMMAND ${command})
    set_tests_properties("${name}" PROPERTIES
      LABELS "${labels}"
      ENVIRONMENT "${environment};CUTERION_TEST_NUMBER=${number}"
      SKIP_REGULAR_EXPRESSION "(^|\n)(1\\.\\.0 )?# SKIP no case ran")
    if(backend STREQUAL "cuda")
      # Contexts that share a GPU take longer together than in turn.
      set_tests_properties("${name}" PROPERTIES RESOURCE_LOCK cuterion_gpu)
    endif()
  endforeach()
endfunction()

# Gives a line for each variant, and has CMake run again when a file that it came from changes.
function(_cuterion_plan name source result)
  get_target_property(command Cuterion::Cuterion CUTERION_COMMAND)
  set(plan "${CMAKE_CURRENT_BINARY_DIR}/${name}.plan")
  execute_process(
    COMMAND "${command}" plan "${plan}" "${plan}.d" "${name}=${source}"
    RESULT_VARIABLE status
    ERROR_VARIABLE complaint)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR " ${complaint}")
  endif()

  file(READ "${plan}.d" rule)
  string(REPLACE "\\\n" "" rule "${rule}")
  string(REPLACE "$$" "$" rule "${rule}")
  string(REGEX REPLACE "(['\"])" "\\\\\\1" rule "${rule}")
  separate_arguments(inputs UNIX_COMMAND "${rule}")
  list(POP_FRONT inputs)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})

  file(STRINGS "${plan}" lines ENCODING UTF-8)
  set("${result}" "${lines}" PARENT_SCOPE)
endfunction()

# Further arguments are for `cuterion stamp`.
function(_cuterion_add_variant target source variant package)
  get_target_property(command "${package}" CUTERION_COMMAND)
  get_target_property(suffix "${package}" CUTERION_KERNELS_SUFFIX)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}")

  # Flags come from variables, build types, properties and other targets. Only CMake knows the sum.
  set(database "${CMAKE_BINARY_DIR}/compile_commands.json")
  add_custom_command(
    OUTPUT "${stem}.$<CONFIG>.flags"
    COMMAND "${command}" flags "${database}" "${stem}.tests.c" "${stem}.$<CONFIG>.flags" "$<CONFIG>"
    DEPENDS "${database}" "${command}"
    COMMENT ""
    VERBATIM)

  add_custom_command(
    OUTPUT "${stem}.tests.c"
    BYPRODUCTS "${stem}.kernels.${suffix}"
    COMMAND "${command}" stamp "${source}" "${stem}.tests.c" "${stem}.kernels.${suffix}" "${stem}.d"
      "--variant=${variant}" "--flags=${stem}.$<CONFIG>.flags" ${ARGN}
    # The step leaves an unchanged file alone, and Make would then run it at every build.
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.tests.c"
    DEPENDS "${source}" "${command}" "${stem}.$<CONFIG>.flags"
    DEPFILE "${stem}.d"
    VERBATIM)
  add_executable("${target}" "${stem}.tests.c" "${stem}.kernels.${suffix}")
  set_target_properties("${target}" PROPERTIES EXPORT_COMPILE_COMMANDS ON UNITY_BUILD OFF)
endfunction()
