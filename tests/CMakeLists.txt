# Suites mirror the source folders. They share a few executables, since linking each apart is slow, but
# CTest runs every suite in a process of its own.

function(tensorscope_sanitizer_options name)
    if(TENSORSCOPE_SANITIZE)
        target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/SanitizerOptions.cpp)
    endif()
endfunction()

function(tensorscope_test_executable name main)
    add_executable(${name} ${PROJECT_SOURCE_DIR}/tests/support/${main})
    set_target_properties(${name} PROPERTIES AUTOMOC ON UNITY_BUILD_MODE GROUP
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    tensorscope_sanitizer_options(${name})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    target_compile_options(${name} PRIVATE -O0)
    target_precompile_headers(${name} PRIVATE ${TENSORSCOPE_COMMON_HEADERS} <random> <QTest>)
endfunction()

# Adds suites, each a file named as its class is, and any helper files beside them.
function(tensorscope_suites target)
    tensorscope_sources(${target} ${ARGN})
    foreach(file IN LISTS ARGN)
        if(file MATCHES "([A-Za-z0-9]+Test)\\.cpp$")
            # `./dev memcheck` names valgrind as the runner.
            add_test(NAME ${CMAKE_MATCH_1}
                     COMMAND sh -fc "exec $TENSORSCOPE_TEST_RUNNER \"$@\"" sh $<TARGET_FILE:${target}> ${CMAKE_MATCH_1})
            set_tests_properties(${CMAKE_MATCH_1} PROPERTIES LABELS ${target})
        endif()
    endforeach()
endfunction()

# A program that is built only when asked for, into a folder of the build.
function(tensorscope_program folder name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()

# A benchmark prints its figures. `./dev bench` builds and runs them; tests never do.
add_custom_target(benchmarks)
function(tensorscope_benchmark name)
    tensorscope_program(benchmarks ${name} ${ARGN})
    add_dependencies(benchmarks ${name})
endfunction()

add_library(test_support STATIC)
set_target_properties(test_support PROPERTIES UNITY_BUILD_MODE GROUP)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC model Qt6::Test)
add_dependencies(test_support hdf5)
target_compile_definitions(test_support PRIVATE TENSORSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
tensorscope_sources(test_support support/Fixtures.cpp support/Suite.cpp)

add_library(window_support STATIC)
set_target_properties(window_support PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(window_support PUBLIC test_support app)
target_compile_options(window_support PRIVATE -O0)
tensorscope_sources(window_support support/Driver.cpp support/LateResults.cpp support/Monkey.cpp support/Trainer.cpp)

add_subdirectory(model)
add_subdirectory(program)
add_subdirectory(python)
add_subdirectory(readers)
add_subdirectory(fuzz)
add_subdirectory(views)
add_subdirectory(app)
