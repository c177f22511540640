cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)

find_package(weir 0.1 REQUIRED)

add_executable(static_c consumer.c)
target_link_libraries(static_c PRIVATE weir::weir)

configure_file(consumer.c consumer.cpp COPYONLY)
add_executable(shared_cpp ${PROJECT_BINARY_DIR}/consumer.cpp)
target_link_libraries(shared_cpp PRIVATE weir::shared)
