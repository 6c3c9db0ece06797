# It takes only headers from `readers`: a second copy of their Protobuf messages would abort on loading.
tensorscope_module(http model)
target_include_directories(http PRIVATE $<TARGET_PROPERTY:readers,INTERFACE_INCLUDE_DIRECTORIES>)
tensorscope_sources(http Transfer.cpp)

find_package(CURL REQUIRED)
target_link_libraries(http PRIVATE CURL::libcurl)
