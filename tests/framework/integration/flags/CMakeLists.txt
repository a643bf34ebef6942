cmake_minimum_required(VERSION 3.20)
project(flags C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_UNITY_BUILD ON)
string(APPEND CMAKE_C_FLAGS " -DSHAPE=4,8 -DREMOVED")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_compile_options("SHELL:-iquote \"${here}/quoted\"" "SHELL:-I \"${here}/plain\"" -UREMOVED)
add_compile_definitions([[TEXT="a, $b"]])

find_package(OpenMP REQUIRED)
add_library(imported INTERFACE IMPORTED)
target_include_directories(imported INTERFACE "${here}/system")
target_compile_options(imported INTERFACE -DIMPORTED=6 "SHELL:-include \"${here}/forced.h\"")

find_package(Cuterion 0.1 REQUIRED)
cuterion_add_suite(seen seen.c LIBRARIES imported OpenMP::OpenMP_C)
