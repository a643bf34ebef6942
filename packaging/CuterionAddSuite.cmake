# cuterion_add_suite(NAME SOURCE [BACKEND name] [NVCC_ARGS flag...] [LIBRARIES target...])
#
# Adds an executable and a test for each %PARAM% variant of SOURCE, with its tags as labels. The
# flags that SOURCE is compiled with, wherever they come from, reach the templates too.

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
    list(POP_FRONT fields suite variant target tags)
    _cuterion_add_variant("${target}" "${source}" "${variant}" "${package}" ${suite_NVCC_ARGS})
    target_link_libraries("${target}" PRIVATE "${package}" ${suite_LIBRARIES})

    add_test(NAME "${target}" COMMAND "${target}" --harness)
    string(REPLACE "," ";" labels "${tags}")
    set_tests_properties("${target}" PROPERTIES
      LABELS "${labels}"
      SKIP_REGULAR_EXPRESSION "(^|\n)(1\\.\\.0 )?# SKIP no case ran")
    if(backend STREQUAL "cuda")
      # Contexts that share a GPU take longer together than in turn.
      set_tests_properties("${target}" PROPERTIES RESOURCE_LOCK cuterion_gpu)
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
