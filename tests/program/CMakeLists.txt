# Tools that measure the whole program. `./dev bench` and `./dev soak` build and run them.
tensorscope_program(tools make_input SOURCES MakeInput.cpp LIBRARIES readers test_support)
tensorscope_program(tools pause_meter SOURCES PauseMeter.cpp LIBRARIES window_support)
tensorscope_program(tools soak SOURCES Soak.cpp LIBRARIES window_support)
tensorscope_sanitizer_options(soak)
