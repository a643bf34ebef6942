cmake_minimum_required(VERSION 3.20)
project(library C)

add_library(library INTERFACE)
target_include_directories(library INTERFACE include)
target_compile_definitions(library INTERFACE LIBRARY_BIAS=7)

enable_testing()
find_package(Cuterion 0.1 REQUIRED)
cuterion_add_suite(scale tests/scale.c LIBRARIES library)
cuterion_add_suite(later tests/later.c)
