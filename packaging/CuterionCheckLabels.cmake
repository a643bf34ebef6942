# Refuses `ctest -L REGEX` if no test has such a label, where CTest would exit with 0. CTest includes
# this file in its own process, as it starts to read the tests of a folder.

# CTest sets no policies, and the old rules take a quoted word for the name of a variable.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(_cuterion_check_labels)
  # Only the first folder counts, since CTest sees every test under it.
  get_property(is_checked GLOBAL PROPERTY _cuterion_labels_checked)
  set_property(GLOBAL PROPERTY _cuterion_labels_checked TRUE)
  if(is_checked OR NOT EXISTS /proc/self/cmdline)
    return()
  endif()

  file(STRINGS /proc/self/cmdline words ENCODING UTF-8)
  set(previous "")
  foreach(word IN LISTS words)
    if(previous MATCHES "^(-L|--label-regex)$")
      _cuterion_require_label("${word}")
    elseif(word MATCHES "^(-L|--label-regex)=(.+)")
      _cuterion_require_label("${CMAKE_MATCH_2}")
    endif()
    set(previous "${word}")
  endforeach()
endfunction()

function(_cuterion_require_label regex)
  # CMake's list of the words has lost an empty one, or has joined those after an unmatched bracket.
  if(regex MATCHES "^-|;")
    return()
  endif()

  # Only CTest knows the labels of the project's other tests. It is asked from a folder apart, where
  # it does not overwrite the logs of this run.
  file(READ_SYMLINK /proc/self/cwd tests)
  string(MD5 key "${tests}")
  set(folder "${CMAKE_CURRENT_LIST_DIR}/${key}")
  file(MAKE_DIRECTORY "${folder}")
  file(CONFIGURE OUTPUT "${folder}/CTestTestfile.cmake" CONTENT "subdirs([==[@tests@]==])\n" @ONLY)
  file(READ_SYMLINK /proc/self/exe ctest)
  execute_process(
    COMMAND "${ctest}" --print-labels -C "${CTEST_CONFIGURATION_TYPE}"
    WORKING_DIRECTORY "${folder}"
    OUTPUT_VARIABLE listing
    ERROR_QUIET)

  if(listing MATCHES "All Labels:\n  (.*)\n$")
    string(REPLACE "\n  " ";" labels "${CMAKE_MATCH_1}")
  elseif(listing MATCHES "No Labels Exist")
    set(labels "")
  else()
    return()
  endif()
  foreach(label IN LISTS labels)
    if(label MATCHES "${regex}")
      return()
    endif()
  endforeach()
  list(JOIN labels ", " known)
  if(known STREQUAL "")
    set(known none)
  endif()
  message(FATAL_ERROR " ctest -L ${regex}: no test has such a tag or label; this project has ${known}")
endfunction()

cmake_policy(POP)
_cuterion_check_labels()
