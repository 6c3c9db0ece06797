# Tools that measure the whole program. `./dev bench` and `./dev soak` build and run them.
tensorscope_program(tools make_input SOURCES MakeInput.cpp LIBRARIES readers test_support)
tensorscope_program(tools pause_meter SOURCES PauseMeter.cpp LIBRARIES window_support)
tensorscope_program(tools poll_meter SOURCES PollMeter.cpp LIBRARIES readers)
tensorscope_program(tools warm_pass SOURCES WarmPass.cpp LIBRARIES app test_support)
tensorscope_program(tools splat_meter SOURCES SplatMeter.cpp LIBRARIES readers test_support)
tensorscope_program(tools soak SOURCES Soak.cpp LIBRARIES window_support)
tensorscope_sanitizer_options(soak)

tensorscope_test_executable(program_tests CoreMain.cpp Qt6::Gui)
tensorscope_suites(program_tests BaselineTest.cpp CoreCountTest.cpp)
add_dependencies(program_tests tensorscope)
