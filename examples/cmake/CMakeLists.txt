cmake_minimum_required(VERSION 3.20)
project(Optimize C CXX)
find_package(MhloExt 0.1 REQUIRED)

add_executable(optimize Optimize.cpp)
target_link_libraries(optimize MhloExt::MhloExt)
