cmake_minimum_required(VERSION 3.20)
project(own_flags C)

find_package(Cuterion REQUIRED)
cuterion_add_suite(modern modern.c BACKEND sim NVCC_ARGS -std=c++20 --extended-lambda -rdc=true)
