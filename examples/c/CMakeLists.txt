cmake_minimum_required(VERSION 3.20)
project(Inspect C CXX)
find_package(MhloExt 0.1 REQUIRED)

add_executable(inspect inspect.c)
target_link_libraries(inspect MhloExt::CAPI)
