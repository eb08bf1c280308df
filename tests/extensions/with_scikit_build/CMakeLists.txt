cmake_minimum_required(VERSION 3.28)
project(fill_cmake LANGUAGES CXX HIP)

find_library(torch_hip torch_hip PATH_SUFFIXES torch/lib REQUIRED)
add_library(kernel MODULE kernel.hip)
target_link_options(kernel PRIVATE LINKER:--no-as-needed)
target_link_libraries(kernel PRIVATE ${torch_hip})
install(TARGETS kernel DESTINATION fill_cmake)
