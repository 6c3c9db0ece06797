tensorscope_layer(readers)
target_link_libraries(readers
    PUBLIC model
    PRIVATE Qt6::Gui protobuf::libprotobuf nlohmann_json::nlohmann_json yaml-cpp FastFloat::fast_float
            ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::DEFLATE PkgConfig::LZ4 PkgConfig::SNAPPY
            PkgConfig::BLOSC PkgConfig::ZSTD SQLite::SQLite3)
target_precompile_headers(readers PRIVATE ${TENSORSCOPE_COMMON_HEADERS})

tensorscope_sources(readers
    FileNames.cpp
    FolderCheckpoint.cpp
    Format.cpp
    Registry.cpp
    Secrets.cpp
    Unrecognised.cpp
)

add_subdirectory(containers)
add_subdirectory(folders)
add_subdirectory(formats)
