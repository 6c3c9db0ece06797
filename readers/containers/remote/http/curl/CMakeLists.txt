tensorscope_module(http readers)
tensorscope_sources(http Transfer.cpp)

find_package(CURL REQUIRED)
target_link_libraries(http PRIVATE CURL::libcurl)
