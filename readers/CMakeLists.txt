tensorscope_layer(readers)
target_link_libraries(readers
    PUBLIC model
    PRIVATE Qt6::Gui protobuf::libprotobuf nlohmann_json::nlohmann_json yaml-cpp FastFloat::fast_float
            ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::DEFLATE PkgConfig::LZ4 PkgConfig::SNAPPY)
target_precompile_headers(readers PRIVATE ${TENSORSCOPE_COMMON_HEADERS})

tensorscope_sources(readers Registry.cpp)

add_subdirectory(flax)
add_subdirectory(folder)
add_subdirectory(gguf)
add_subdirectory(io)
add_subdirectory(json)
add_subdirectory(keras)
add_subdirectory(metrics)
add_subdirectory(onnx)
add_subdirectory(pickle)
add_subdirectory(picture)
add_subdirectory(python)
add_subdirectory(raw)
add_subdirectory(safetensors)
add_subdirectory(tensorflow)
add_subdirectory(text)
add_subdirectory(weights)
add_subdirectory(zip)
