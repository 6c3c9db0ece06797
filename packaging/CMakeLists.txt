set(application_id org.tensorscope.Tensorscope)
set(CPACK_PACKAGE_CONTACT "The Tensorscope authors <maintainers@tensorscope.example>"
    CACHE STRING "The package's maintainer")
string(TIMESTAMP release_date "%Y-%m-%d" UTC)
string(TIMESTAMP release_time "%a, %d %b %Y 00:00:00 +0000" UTC)
configure_file(${application_id}.metainfo.xml.in ${application_id}.metainfo.xml @ONLY)
configure_file(changelog.in changelog @ONLY)

add_executable(describe Describe.cpp)
target_link_libraries(describe PRIVATE app)
set_target_properties(describe PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
    OUTPUT tensorscope.1.gz tensorscope.bash changelog.gz
    COMMAND describe tensorscope.1 tensorscope.bash
    COMMAND gzip -9nkf tensorscope.1 changelog
    DEPENDS describe ${CMAKE_CURRENT_BINARY_DIR}/changelog)
add_custom_target(installed_files ALL DEPENDS tensorscope.1.gz tensorscope.bash changelog.gz tensorscope)

set(share ${CMAKE_INSTALL_DATADIR})
set(built ${CMAKE_CURRENT_BINARY_DIR})
set(resources ${PROJECT_SOURCE_DIR}/resources)
install(TARGETS tensorscope)
install(DIRECTORY ${resources}/demo ${resources}/data DESTINATION ${share}/tensorscope)
install(FILES ${resources}/python/tensorscope_capture.py DESTINATION ${share}/tensorscope)
install(FILES ${resources}/icons/tensorscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps
        RENAME ${application_id}.svg)
install(FILES ${application_id}.desktop DESTINATION ${share}/applications)
install(FILES ${application_id}.xml DESTINATION ${share}/mime/packages)
install(FILES ${built}/${application_id}.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES ${built}/tensorscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/tensorscope.bash DESTINATION ${share}/bash-completion/completions RENAME tensorscope)
install(FILES copyright ${built}/changelog.gz DESTINATION ${share}/doc/tensorscope)
# Not under doc/, which a system may leave out.
list(TRANSFORM TENSORSCOPE_MANUAL PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE manual)
install(FILES ${manual} DESTINATION ${share}/tensorscope/manual)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${share}/tensorscope/manual PATTERN *.tscope EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tensorscope)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer for the curves, tensors and checkpoints of training runs")
set(CPACK_PACKAGE_DESCRIPTION
"Tensorscope shows loss curves, activation heatmaps, layer tables and a NeRF's
density, joined by one step cursor. It reads the files of TensorBoard,
TensorFlow, Keras, PyTorch, NumPy, safetensors, ONNX, GGUF and Flax without
Python, compares checkpoints, and exports figures.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Plugins and fonts are loaded at run time, and dot is a program, so the linker does not know of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6, graphviz, fonts-inter | fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri, fonts-inter, openssh-client, ca-certificates")
include(CPack)
