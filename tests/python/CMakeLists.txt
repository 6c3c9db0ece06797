# Debian's own Python comes first, since it is the one that has python3-numpy.
find_program(TENSORSCOPE_PYTHON python3 HINTS /usr/bin)
add_test(NAME CaptureModuleTest COMMAND ${TENSORSCOPE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_capture.py)
set_tests_properties(CaptureModuleTest PROPERTIES TIMEOUT 600 LABELS python)
