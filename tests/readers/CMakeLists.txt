tensorscope_test_executable(readers_tests CoreMain.cpp readers)

add_subdirectory(keras)
add_subdirectory(tensorflow)
