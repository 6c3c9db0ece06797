# Pages are tested in the real window, so these suites share one executable with those of app/.
tensorscope_test_executable(window_tests WidgetMain.cpp window_support hwy::hwy)
target_precompile_headers(window_tests PRIVATE ${TENSORSCOPE_WIDGET_HEADERS} <QJsonArray> <QJsonObject>)

add_subdirectory(common)
add_subdirectory(compare)
add_subdirectory(curves)
add_subdirectory(density)
add_subdirectory(export)
add_subdirectory(health)
add_subdirectory(layers)
add_subdirectory(plot)
add_subdirectory(summaries)
add_subdirectory(tensor)
