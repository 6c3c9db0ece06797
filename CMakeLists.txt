cmake_minimum_required(VERSION 3.25)
# VTK's and HDF5's package files need the C language.
project(Tensorscope VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Shows what happened inside a training run")

option(BUILD_TESTING "Build the tests and benchmarks" ON)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Layers.cmake)
include(cmake/Dependencies.cmake)

# With docs/, these are what the Help menu shows.
set(TENSORSCOPE_MANUAL README.md CHANGELOG.md CONTRIBUTING.md LICENSE)

add_subdirectory(model)
add_subdirectory(readers)
add_subdirectory(views)
add_subdirectory(app)
if(TENSORSCOPE_SANITIZE)
    # Optimising instrumented widgets takes far longer than it saves the tests.
    target_compile_options(app PRIVATE -O0)
    target_compile_options(views PRIVATE -O0)
    target_compile_options(scene PRIVATE -O0)
endif()
add_subdirectory(packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
